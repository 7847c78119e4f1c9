package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/schemas"
)

func rowCount(rows int64) string {
	if rows == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", rows)
}

// rowFault is something wrong with a table's rows, which [table.explain] places.
type rowFault struct{ error }

func (f rowFault) Unwrap() error { return f.error }

// inRows marks an error, if there is one, as a [rowFault].
func inRows(err error) error {
	if err == nil {
		return nil
	}
	return rowFault{err}
}

// valueMark stands on both sides of the value in a message from [table.raise].
const valueMark = "\t"

// raise is SQL that fails the statement over a value.
func (t *table) raise(role schemas.Role, value, complaint string) string {
	return fmt.Sprintf("raise_error(%s || left(string(%s), 60) || %s)", spark.String(t.setting(role)+valueMark), value, spark.String(valueMark+complaint))
}

// raised words a message from raise_error, and marks the value in it, if it has one.
func raised(message string) error {
	role, rest, hasValue := strings.Cut(message, valueMark)
	if !hasValue {
		return errors.New(message)
	}
	value, complaint := rest, ""
	if end := strings.LastIndex(rest, valueMark); end >= 0 {
		value, complaint = rest[:end], rest[end+len(valueMark):]
	}
	return fmt.Errorf("%s: %w", role, schemas.Quoting(value, fmt.Errorf("%s %s", value, complaint)))
}

// explain names the table in an error from reading it.
func (t *table) explain(err error) error {
	if failure, fromSpark := errors.AsType[*spark.Error](err); fromSpark {
		err = t.withoutRows(failure, err)
	} else if _, isFault := errors.AsType[rowFault](err); !isFault {
		return err
	}
	return fmt.Errorf("%s: %w", t.Report.Name, err)
}

// withoutRows rewords or marks a failure that quotes a row, whose ids must not be stored.
func (t *table) withoutRows(failure *spark.Error, err error) error {
	if message, found := failure.Condition("USER_RAISED_EXCEPTION"); found {
		return raised(message)
	}
	mentions := func(words string) bool {
		return slices.ContainsFunc(failure.Causes, func(cause string) bool { return strings.Contains(cause, words) })
	}
	place, _ := failure.Condition("FAILED_READ_FILE")
	switch {
	case hasCondition(err, "MALFORMED_") || mentions("Unescaped quote"):
		return fmt.Errorf("a row has the wrong number of fields, a stray quote, or a line break within quotes, which Spark cannot read; "+
			"check %s.delimiter, or find the line with engine: local. %s", t.request.Of, place)
	case mentions("CSV header does not conform") || mentions("Number of column in CSV header"):
		return fmt.Errorf("on Spark, all files must start with the same header. %s", place)
	}
	// A failed cast in Postgres ends by quoting the value.
	_, refusal, _ := strings.Cut(err.Error(), "PSQLException")
	if _, value, quoted := strings.Cut(refusal, `"`); quoted {
		return schemas.Quoting(value, err)
	}
	return err
}

func hasCondition(err error, condition string) bool {
	failure, fromSpark := errors.AsType[*spark.Error](err)
	if fromSpark {
		_, fromSpark = failure.Condition(condition)
	}
	return fromSpark
}
