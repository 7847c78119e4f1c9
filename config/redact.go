package config

import (
	"regexp"
	"slices"
)

var (
	// urlPassword runs to the line's last @, as a password that was not escaped
	// may hold any character.
	urlPassword = regexp.MustCompile(`(://[^:/\s]*):([^\n]*)(@)`)
	namedSecret = regexp.MustCompile(`(?i)((?:(?:^|[\s?&;'"(])(?:ssl)?password|;token)\s*=\s*)('(?:[^'\\]|\\.)*'|[^\s&;'"]+)()`)
	// Any parameter of a Spark address may be a header that holds a key.
	sparkAddress   = regexp.MustCompile(`sc://\S+`)
	sparkParameter = regexp.MustCompile(`(;[^=;]*=)([^;'"]+)()`)
	wholeVariable  = regexp.MustCompile(`^\$\{\w+\}$`)
)

// Redact removes the passwords and tokens from any URL or connection string in
// a text. One that is just a ${VARIABLE} stays, being no secret.
func Redact(text string) string {
	text = sparkAddress.ReplaceAllStringFunc(text, func(address string) string {
		return remove(sparkParameter, address, ";use_ssl=", ";user_id=")
	})
	// A named secret goes first: an @ in it would pass for the end of a URL's password.
	return remove(urlPassword, remove(namedSecret, text))
}

// remove drops the second of a pattern's three groups, unless the first is harmless.
func remove(pattern *regexp.Regexp, text string, harmless ...string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		parts := pattern.FindStringSubmatch(match)
		if wholeVariable.MatchString(parts[2]) || slices.Contains(harmless, parts[1]) {
			return match
		}
		return parts[1] + parts[3]
	})
}
