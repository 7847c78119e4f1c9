package config

import "regexp"

var (
	// urlPassword runs to the line's last @, as a password that was not escaped
	// may hold any character.
	urlPassword   = regexp.MustCompile(`(://[^:/\s]*):([^\n]*)(@)`)
	namedSecret   = regexp.MustCompile(`(?i)((?:(?:^|[\s?&;'"(])(?:ssl)?password|;token)\s*=\s*)('(?:[^'\\]|\\.)*'|[^\s&;'"]+)()`)
	wholeVariable = regexp.MustCompile(`^\$\{\w+\}$`)
)

// Redact removes the passwords and tokens from any URL or connection string in
// a text. One that is just a ${VARIABLE} stays, being no secret.
func Redact(text string) string {
	// A named secret goes first: an @ in it would pass for the end of a URL's password.
	return remove(urlPassword, remove(namedSecret, text))
}

// remove drops the second of a pattern's three groups.
func remove(pattern *regexp.Regexp, text string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		parts := pattern.FindStringSubmatch(match)
		if wholeVariable.MatchString(parts[2]) {
			return match
		}
		return parts[1] + parts[3]
	})
}
