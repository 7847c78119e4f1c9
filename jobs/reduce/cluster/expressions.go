package cluster

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

func array[T any](values []T, literal func(T) string) string {
	literals := make([]string, len(values))
	for i, value := range values {
		literals[i] = literal(value)
	}
	return "array(" + strings.Join(literals, ", ") + ")"
}

func bigint[T ~int64](number T) string { return strconv.FormatInt(int64(number), 10) + "L" }

// rank is SQL that counts, by binary search, the ascending bounds that are at
// most a value.
func rank[T any](value string, bounds []T, literal func(T) string) string {
	if len(bounds) == 0 {
		return "0"
	}
	var strides []int
	for stride := 1 << (bits.Len(uint(len(bounds))) - 1); stride > 0; stride /= 2 {
		strides = append(strides, stride)
	}
	return fmt.Sprintf("aggregate(%s, 0, (n, stride) -> if(get(%s, n + stride - 1) <= %s, n + stride, n))",
		array(strides, strconv.Itoa), array(bounds, literal), value)
}

func double(number float64) string { return strconv.FormatFloat(number, 'E', -1, 64) + "D" }

// decimal is SQL for the number that a text spells in decimal figures, or NULL.
func decimal(text string) string {
	return fmt.Sprintf(`if(%[1]s RLIKE r'^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$', double(%[1]s), NULL)`, text)
}

// productSums is SQL for sums of products of two whole numbers, each given as "x y".
// They are exact until the last cast, so the rows' order does not matter.
func productSums(products ...string) string {
	sums := make([]string, len(products))
	for i, product := range products {
		x, y, _ := strings.Cut(product, " ")
		sums[i] = fmt.Sprintf("double(sum(cast(%s AS DECIMAL(16)) * cast(%s AS DECIMAL(16))))", x, y)
	}
	return strings.Join(sums, ", ")
}
