package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// pgx does not say where in an address it found the password, so this file
// follows libpq's two grammars as far as that. A test holds it to pgx's reading.

// postgresParameters are libpq's, and the server settings that often go with them.
var postgresParameters = strings.Fields(`
	host hostaddr port dbname database user password passfile service servicefile connect_timeout options
	application_name fallback_application_name client_encoding target_session_attrs load_balance_hosts replication
	keepalives keepalives_idle keepalives_interval keepalives_count tcp_user_timeout
	require_auth channel_binding requirepeer scram_client_key scram_server_key
	oauth_issuer oauth_client_id oauth_client_secret oauth_scope gssencmode gsslib gssdelegation krbsrvname krbspn
	ssl requiressl sslmode sslnegotiation sslcompression sslcert sslkey sslkeylogfile sslpassword sslcertmode sslrootcert sslcrl sslcrldir sslsni
	ssl_min_protocol_version ssl_max_protocol_version min_protocol_version max_protocol_version
	search_path statement_timeout timezone`)

// splitURL cuts what follows postgres:// after its credentials, which end at the
// first @ that no / comes before.
func splitURL(text string) (credentials, rest string) {
	if i := strings.IndexAny(text, "@/"); i >= 0 && text[i] == '@' {
		return text[:i+1], text[i+1:]
	}
	return "", text
}

// hostAndDatabase has numbers for ports: in user:password/db, the @ was forgotten.
var hostAndDatabase = regexp.MustCompile(`^((\[[^\]]*\]|[^:/,@]*)(:(\d|\$\{\w+\})*)?(,|/[^@]*$|$))*$`)

// Ambiguous reports whether an unescaped character may have put part of a
// Postgres URL's password in its host, database or parameters, all of which
// connection errors repeat.
func Ambiguous(url string) bool {
	credentials, rest := splitURL(strings.TrimPrefix(url, scheme.FindString(url)))
	base, query, _ := strings.Cut(rest, "?")
	misplaced := strings.Contains(credentials+base, "=") && strings.Contains(strings.ToLower(unescape(credentials+base)), "password=")
	if misplaced || !hostAndDatabase.MatchString(base) {
		return true
	}
	afterPassword := false
	for parameter := range strings.SplitSeq(strings.TrimSuffix(query, "&"), "&") {
		name, value, paired := strings.Cut(parameter, "=")
		name = strings.ToLower(unescape(name))
		secret := secretName.MatchString(name)
		if query != "" && !paired || strings.Contains(value, "=") ||
			strings.Contains(parameter, "@") && !secret && name != "user" ||
			afterPassword && !slices.Contains(postgresParameters, name) {
			return true
		}
		afterPassword = afterPassword || secret
	}
	return false
}

func (f *finder) postgres(text string) string {
	if Ambiguous("postgres://" + text) {
		return "…"
	}
	credentials, rest := splitURL(text)
	return f.userAndPassword(credentials) + f.query(rest)
}

var (
	keywordPair = regexp.MustCompile(`(?s)\s*(\w+)\s*=\s*('(?:\\.|[^'\\])*'|(?:\\.?|[^\s\\])*)`)
	backslashed = regexp.MustCompile(`(?s)\\(.)`)
	// partition is a path such as host=web1/edges.csv.
	partition = regexp.MustCompile(`^\w+=[^/\s]+/\S*$`)
)

// isKeywordString recognises the form "host=db password='a b'".
func isKeywordString(text string) bool {
	first := keywordPair.FindStringSubmatchIndex(text)
	if first == nil || strings.TrimSpace(variable.ReplaceAllString(text[:first[0]], "")) != "" {
		return false
	}
	name := strings.ToLower(text[first[2]:first[3]])
	return slices.Contains(postgresParameters, name) && (secretName.MatchString(name) || !partition.MatchString(text))
}

func (f *finder) keywordString(text string) string {
	return keywordPair.ReplaceAllStringFunc(text, func(pair string) string {
		parts := keywordPair.FindStringSubmatch(pair)
		value := parts[2]
		if len(value) > 1 && value[0] == '\'' {
			value = value[1 : len(value)-1]
		}
		switch {
		case !isSecret(parts[1], value):
			// dbname may itself be a URL.
			return strings.TrimSuffix(pair, parts[2]) + strings.Replace(parts[2], value, f.url(value), 1)
		case f.take(backslashed.ReplaceAllString(value, "$1")):
			return ""
		}
		return pair
	})
}
