package secrets

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// known maps each secret of this process to what a message shows in its place.
// Like the environment that most come from, it is the same for all packages.
var known = struct {
	sync.Mutex
	shown map[string]string
}{shown: map[string]string{}}

// environment names the variables that drivers read secrets from by themselves.
var environment = []string{
	"PGPASSWORD", "PGSSLPASSWORD", "ICEBERG_TOKEN", "ICEBERG_CREDENTIAL",
	"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_CONTAINER_AUTHORIZATION_TOKEN",
}

const (
	mask = "***"
	// shortest is the length under which a value is in too many words to be told from them.
	shortest = 4
)

// plainWords may well be passwords, on a developer's machine. Masking them in
// Kindred's own sentences would garble those and give the password away.
var plainWords = []string{"kindred", "postgres", "password", "secret", "token", "test"}

func remember(value, shown string) {
	if len(value) < shortest || slices.Contains(plainWords, value) {
		return
	}
	known.Lock()
	defer known.Unlock()
	quoted := strconv.Quote(value)
	known.shown[value], known.shown[quoted[1:len(quoted)-1]] = shown, shown
}

// Add makes [Redact] hide a value.
func Add(value string) { remember(value, mask) }

// AddFrom makes [Redact] hide the secrets of an address, or of SQL.
func AddFrom(text string) {
	var f finder
	cleaned := f.address(text)
	if cleaned != text {
		remember(text, cleaned)
	}
	f.sql(text)
	for _, value := range f.found {
		// A password that is also the user's or database's name is shown as that.
		if !strings.Contains(cleaned, value) || cleaned == text {
			Add(value)
		}
	}
}

// AddVariable makes [Redact] show a variable's name in place of its value.
func AddVariable(name, value string) {
	remember(value, "${"+name+"}")
	remember(strings.ReplaceAll(value, "''", "'"), "${"+name+"}")
}

var quotedPiece = regexp.MustCompile(`"[^"]*"`)

// Redact returns a message without the known secrets.
func Redact(message string) string {
	for _, name := range environment {
		Add(os.Getenv(name))
	}
	known.Lock()
	defer known.Unlock()
	// The longest goes first, as it may hold the others.
	values := slices.SortedFunc(maps.Keys(known.shown), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, value := range values {
		pairs = append(pairs, value, known.shown[value])
	}
	// Postgres quotes one token of a variable in SQL, perhaps in lower case or cut short.
	return quotedPiece.ReplaceAllStringFunc(strings.NewReplacer(pairs...).Replace(message), func(quoted string) string {
		piece := strings.ToLower(strings.Trim(quoted, `"'`))
		for _, value := range values {
			if shown := known.shown[value]; len(piece) >= shortest && variable.FindString(shown) == shown && strings.Contains(strings.ToLower(value), piece) {
				return `"` + shown + `"`
			}
		}
		return quoted
	})
}
