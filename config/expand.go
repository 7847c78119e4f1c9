package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindred/kindred/config/secrets"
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

// expandSetting also tells package secrets what must reach no message. A variable
// in SQL may be a key, and the server's errors quote it.
func (e *expander) expandSetting(key Key, node *yaml.Node) *yaml.Node {
	return mapText(node, func(text string) string {
		expanded := e.expand(text)
		if key.mayHoldSecrets(expanded) {
			secrets.AddFrom(expanded)
		}
		for _, use := range variable.FindAllStringSubmatch(text, -1) {
			if key.isSQL() {
				secrets.AddVariable(use[1], os.Getenv(use[1]))
			}
		}
		return expanded
	})
}

// WithoutSecrets cleans a value that a run stored, whose version may have let one through.
func WithoutSecrets(name, value string) string {
	if at := slices.IndexFunc(Keys(), func(key Key) bool { return key.Name == name }); at >= 0 {
		return withoutSecrets(Keys()[at], value)
	}
	return value
}

// withoutSecrets cleans a value whose variables are not expanded. They stay, but
// for a default that is a secret.
func withoutSecrets(key Key, text string) string {
	if !key.mayHoldSecrets(text) {
		return text
	}
	clean := secrets.Address
	if key.isSQL() {
		clean = secrets.SQL
	}
	// A default may hold any character, so a number stands in for each variable.
	uses := variable.FindAllStringSubmatch(text, -1)
	numbered := func(format string) string {
		i := -1
		return clean(variable.ReplaceAllStringFunc(text, func(use string) string {
			if i++; strings.HasPrefix(use, "$$") {
				return use
			}
			return fmt.Sprintf(format, i)
		}))
	}
	// Where a variable is a password, package secrets keeps ${v0} but takes ${v0}0.
	cleaned, harmless := numbered("${v%d}"), numbered("${v%d}0")
	var restored []string
	for i, use := range uses {
		number, fallback := fmt.Sprintf("${v%d}", i), ""
		if use[2] != "" && strings.Contains(harmless, number) {
			fallback = ":-" + secrets.SQL(secrets.Address(use[3]))
		}
		restored = append(restored, number, "${"+use[1]+fallback+"}")
	}
	return strings.NewReplacer(restored...).Replace(cleaned)
}

// UsesAsOf reports whether the settings differ from date to date.
func (d *Document) UsesAsOf() (uses bool) {
	for _, value := range d.values {
		mapText(value.node, func(text string) string {
			uses = uses || strings.Contains(text, "${as_of")
			return text
		})
	}
	return uses
}
