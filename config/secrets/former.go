package secrets

import "regexp"

var (
	formerSparkAddress = regexp.MustCompile(`sc://\S+`)
	formerParameter    = regexp.MustCompile(`(;[^=;]*=)([^;'"]+)()`)
	formerPassword     = regexp.MustCompile(`(?i)((?:(?:^|[\s?&;'"(])(?:ssl)?password|;token)\s*=\s*)('(?:[^'\\]|\\.)*'|[^\s&;'"]+)()`)
	formerCredentials  = regexp.MustCompile(`(://[^:/\s]*):([^\n]*)(@)`)
)

// FormerSQL cuts from SQL what results of schema 2 lack, so that a config which has
// not changed still matches its published run. What is left can hold a secret.
func FormerSQL(text string) string {
	cut := func(pattern *regexp.Regexp, text string) string {
		return pattern.ReplaceAllStringFunc(text, func(match string) string {
			parts := pattern.FindStringSubmatch(match)
			if parts[2] != "" && variable.FindString(parts[2]) == parts[2] || parts[1] == ";use_ssl=" || parts[1] == ";user_id=" {
				return match
			}
			return parts[1] + parts[3]
		})
	}
	text = formerSparkAddress.ReplaceAllStringFunc(text, func(address string) string { return cut(formerParameter, address) })
	return cut(formerCredentials, cut(formerPassword, text))
}
