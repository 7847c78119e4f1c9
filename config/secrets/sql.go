package secrets

import (
	"regexp"
	"strings"
)

var (
	// sqlText matches a comment, a quoted name, a string constant, or the $tag$ that opens one.
	sqlText    = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|"[^"]*"|\b[eE]'(?:\\.|''|[^'\\])*'|'(?:''|[^'])*'|\B\$\w*\$`)
	variable   = regexp.MustCompile(`\$\{\w+\}`)
	comparison = regexp.MustCompile(`(?i)(=|<>|~|like)\s*$`)
	word       = regexp.MustCompile(`\S+`)
)

// SQL returns a query or condition without the secrets of the addresses that it
// quotes, as a call of dblink does. All else stays letter for letter.
func SQL(text string) string { return new(finder).sql(text) }

func (f *finder) sql(text string) string {
	var cleaned strings.Builder
	for at := sqlText.FindStringIndex(text); at != nil; at = sqlText.FindStringIndex(text) {
		before, token := text[:at[0]], text[at[0]:at[1]]
		text = text[at[1]:]
		switch token[0] {
		case '-', '/':
			token = word.ReplaceAllStringFunc(token, f.url)
		case '$':
			if content, rest, closed := strings.Cut(text, token); closed {
				token, text = token+f.constant(content)+token, rest
			}
		case '\'':
			if strings.Count(token, "=") == 1 && !strings.Contains(token, "://") && comparison.MatchString(before) {
				// note <> 'password=reset' logs in nowhere.
				break
			}
			token = f.quoted(token, 1, []string{"''", "'"}, []string{"'", "''"})
		case 'e', 'E':
			token = f.quoted(token, 2, []string{"''", "'", `\'`, "'", `\\`, `\`}, []string{"'", "''", `\`, `\\`})
		}
		cleaned.WriteString(before + token)
	}
	return cleaned.String() + text
}

// quoted cleans a string constant whose content begins at start.
func (f *finder) quoted(token string, start int, unescapes, escapes []string) string {
	content := strings.NewReplacer(unescapes...).Replace(token[start : len(token)-1])
	if cleaned := f.constant(content); cleaned != content {
		return token[:start] + strings.NewReplacer(escapes...).Replace(cleaned) + "'"
	}
	return token
}

// constant cleans the content of a string, which may be SQL in its turn.
func (f *finder) constant(text string) string {
	switch {
	case isKeywordString(text):
		return f.keywordString(text)
	case scheme.MatchString(text):
		return f.url(text)
	}
	return f.sql(text)
}

// url cleans a URL that may be mere data, such as a pattern or a referrer, and
// so is changed only if it has a place for a password.
func (f *finder) url(text string) string {
	prefix := scheme.FindString(text)
	authority := text[len(prefix):]
	if !strings.Contains(prefix, "postgres") {
		authority, _, _ = strings.Cut(authority, "/")
	}
	_, password, _ := strings.Cut(authority[:max(0, strings.LastIndex(authority, "@"))], ":")
	if prefix == "" || placeholder.MatchString(password) && !strings.Contains(strings.ToLower(unescape(text)), "password=") {
		return text
	}
	return f.address(text)
}
