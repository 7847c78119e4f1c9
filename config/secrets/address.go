// Package secrets keeps passwords and tokens out of what Kindred prints and stores.
//
// A setting is taken apart as the address or SQL that it is, and loses only its
// secret parts. A message, which has no grammar, loses the values that are known
// to be secret.
package secrets

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	scheme = regexp.MustCompile(`^[A-Za-z][\w+.:-]*://`)
	// misspeltURL matches postgres:/host/db, user:password@host, host:5432/db and db?password=x.
	misspeltURL = regexp.MustCompile(`(?is)^\s*(jdbc:|postgres(ql)?(:|//)|//.*:.*@|[^/]*:.*@|[\w.-]+:\d{4,5}/|.*[?&][^/]*pass[^/]*=)`)
	// placeholder stands where a secret would: a variable, or the wildcard of a LIKE pattern.
	placeholder  = regexp.MustCompile(`^((\$\{\w+\})*|%)$`)
	secretName   = regexp.MustCompile(`(?i)passw|^p(wd|ass)$|secret|token|credential|signature|([_.]|api)key$`)
	serverOption = regexp.MustCompile(`([\w.]+)=`)
)

// IsAddress reports whether a location is a URL or connection string, however
// badly written, and so no local path.
func IsAddress(location string) bool {
	if strings.HasPrefix(location, "./") || strings.HasPrefix(location, "/") && !strings.HasPrefix(location, "//") {
		return strings.Contains(location, "://")
	}
	return strings.Contains(location, "://") || misspeltURL.MatchString(location) || isKeywordString(location)
}

// Address returns a URL or connection string without its secrets. Any other text
// stays as it is.
func Address(text string) string { return new(finder).address(text) }

// finder removes secrets, and keeps them.
type finder struct{ found []string }

// take reports whether a value is a secret, and keeps it in each of its spellings.
func (f *finder) take(value string) bool {
	if placeholder.MatchString(value) {
		return false
	}
	f.found = append(f.found, value, unescape(value))
	return true
}

func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.TrimSpace(text)
}

func (f *finder) address(text string) string {
	prefix := scheme.FindString(text)
	rest := text[len(prefix):]
	switch {
	case prefix == "sc://" || prefix == "" && strings.Contains(rest, "/;"):
		return prefix + f.spark(rest)
	case prefix == "" && isKeywordString(text):
		return f.keywordString(text)
	case prefix == "" && !IsAddress(text):
		return text
	case prefix == "" || strings.Contains(prefix, "postgres"):
		return prefix + f.postgres(rest)
	}
	// Where a URL does not parse, an unescaped password may run to any @.
	end := len(rest)
	if _, err := url.Parse(text); err == nil {
		end = strings.IndexAny(rest+"/", "/?#")
	}
	hostStart := strings.LastIndex(rest[:end], "@") + 1
	return prefix + f.userAndPassword(rest[:hostStart]) + f.query(rest[hostStart:])
}

// userAndPassword takes "user:password@", or nothing.
func (f *finder) userAndPassword(text string) string {
	if user, password, _ := strings.Cut(strings.TrimSuffix(text, "@"), ":"); f.take(password) {
		return user + "@"
	}
	return text
}

// isSecret goes by a parameter's name or, in Postgres's options, by those of the settings within.
func isSecret(name, value string) bool {
	setsSecret := func(option []string) bool { return secretName.MatchString(option[1]) }
	return secretName.MatchString(name) || name == "options" && slices.ContainsFunc(serverOption.FindAllStringSubmatch(value, -1), setsSecret)
}

// query drops a secret parameter whole, since an empty password would overrule PGPASSWORD.
func (f *finder) query(text string) string {
	base, query, found := strings.Cut(text, "?")
	if !found {
		return text
	}
	separator := "?"
	for parameter := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(parameter, "="); !isSecret(unescape(name), unescape(value)) || !f.take(value) {
			base, separator = base+separator+parameter, "&"
		}
	}
	return base
}

// spark empties all parameters but Spark Connect's own harmless ones: any other
// is sent as a header, and may hold a key.
func (f *finder) spark(text string) string {
	parts := strings.Split(text, ";")
	hostStart := strings.LastIndex(parts[0], "@") + 1
	kept := []string{f.userAndPassword(parts[0][:hostStart]) + f.query(parts[0][hostStart:])}
	for _, parameter := range parts[1:] {
		name, value, paired := strings.Cut(parameter, "=")
		switch {
		case !paired && f.take(parameter):
		case name != "use_ssl" && name != "user_id" && f.take(value):
			kept = append(kept, name+"=")
		default:
			kept = append(kept, parameter)
		}
	}
	return strings.Join(kept, ";")
}
