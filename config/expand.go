package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// asOfVariable stands for the run's date.
const asOfVariable = "${as_of}"

// variable matches only the braced form, so that pa$sword and $1 stay as they
// are. A doubled dollar escapes it.
var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)(:-([^}]*))?\}`)

// expander fills in variables and remembers those that are not set.
type expander struct {
	asOf  string
	unset []string
}

func (e *expander) expand(text string) string {
	return variable.ReplaceAllStringFunc(text, func(use string) string {
		if strings.HasPrefix(use, "$$") {
			return use[1:]
		}
		parts := variable.FindStringSubmatch(use)
		name, value := parts[1], os.Getenv(parts[1])
		if name == "as_of" {
			value = e.asOf
		}
		switch {
		case value != "":
			return value
		case parts[2] != "":
			return parts[3]
		case !slices.Contains(e.unset, name):
			e.unset = append(e.unset, name)
		}
		return ""
	})
}

func (e *expander) err() error {
	if len(e.unset) == 0 {
		return nil
	}
	hint := ""
	if slices.Contains(e.unset, "as_of") {
		hint = " (as_of comes from --as-of)"
	}
	return fmt.Errorf("the config uses variables that are unset or empty: %s%s", strings.Join(e.unset, ", "), hint)
}

// UsesAsOf reports whether the settings differ from date to date.
func (d *Document) UsesAsOf() (uses bool) {
	for _, key := range Keys() {
		if value, err := d.value(key); err == nil && value.node != nil {
			mapText(value.node, func(text string) string {
				uses = uses || strings.Contains(text, "${as_of")
				return text
			})
		}
	}
	return uses
}
