package secrets_test

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kindred/kindred/config/secrets"
)

func TestAddressesLoseOnlyTheirSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://u:hush@h:5432/d":                "postgres://u@h:5432/d",
		"postgres://u:a:b#c?d&e=f@h,i:1/d?x=y":      "postgres://u@h,i:1/d?x=y",
		"postgres://h:1/d?password=a@b&sslmode=x":   "postgres://h:1/d?sslmode=x",
		"postgres://h/d?sslmode=x&password=ab;c'd":  "postgres://h/d?sslmode=x",
		"postgres://h/d?pass%77ord=x&sslpassword=y": "postgres://h/d",
		"postgres://h/d?options=-c%20app.key%3Dx":   "postgres://h/d",
		"host=h options='-c app.token=x'":           "host=h",
		"postgres://h/d?pwd=x":                      "postgres://h/d",
		"postgres://u:s@e/c#r et@h/d":               "postgres://…",
		"postgres://h/d?password=ab&cd=ef":          "postgres://…",
		"postgres:/u:hush@h/d":                      "…",
		"u:hush@h/d":                                "u@h/d",
		"${BASE}?password=hush":                     "${BASE}",
		`host=h password = 'a \' b' user=u`:         "host=h user=u",
		"s3://key:se/cret@bucket/e.csv":             "s3://key@bucket/e.csv",
		"https://h/e.csv?X-Amz-Signature=x&a=b":     "https://h/e.csv?a=b",
		"sc://h:15002/;token=a'b;use_ssl=true":      "sc://h:15002/;token=;use_ssl=true",
		"sc://h/;x-key=hush;user_id=u;y=${Y}":       "sc://h/;x-key=;user_id=u;y=${Y}",
		"sc://h;token=a;b":                          "sc://h;token=",
	} {
		if got := secrets.Address(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestPathsAreNoAddresses(t *testing.T) {
	for _, path := range []string{"timezone=UTC/e.csv", "2026-01-01T10:00/e.csv", "logo@2x.csv", "part-?.csv", "./host=a.db", "/a:b@c"} {
		if secrets.IsAddress(path) {
			t.Errorf("%s is taken for an address", path)
		}
	}
}

func TestTextWithoutASecretIsUnchanged(t *testing.T) {
	for _, text := range []string{
		"postgres://h:5432/d?user=me@corp", "postgres://u:${PASSWORD}@h:${PORT}/d", "postgres://[::1]:5432,b/d?work_mem=1GB",
		"/data/a:b@c/e.csv", "host=web1/e.csv", "postgres://h/d?options=-c%20search_path%3Dtokens", "s3://bucket/at=10:00/a@b.csv", "abfss://box@account/e", "local",
	} {
		if got := secrets.Address(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
	conditions := []string{
		"ref <> 'http://h:3000'", "src < 1000", "mail not like '%@corp'", "password = 'x'", "password=''", "note like '%password=%'",
		"ref not like 'http://%:%@%'", "ref = 'https://h:1/a@b?token=c'", "at > '10:00@x'", `"it's" = E'a\'b'`, "$q$it's$q$ = $1",
		"-- it's http://h:1\ntrue", "kind = 'user=ann'", "url = 'postgres://h:5432/d?user=me@corp'", "note = ';token=x'", "a = 'it''s'",
		"note <> 'password=reset'",
	}
	for _, first := range conditions {
		for _, second := range conditions {
			if text := first + " and " + second; secrets.SQL(text) != text {
				t.Errorf("%s became %s", text, secrets.SQL(text))
			}
		}
	}
}

// Whatever pgx takes for the password is gone, and all else is as pgx read it before.
func TestNoPasswordSurvivesInAnyForm(t *testing.T) {
	t.Setenv("PGPASSWORD", "")
	random := rand.New(rand.NewPCG(1, 2))
	signs := []rune(`@:/?&=;'"\ %#$,[]{}+-é`)
	keyword := strings.NewReplacer(`\`, `\\`, "'", `\'`)
	for range 500 {
		password := "Qx"
		for range 1 + random.IntN(3) {
			password += string(signs[random.IntN(len(signs))]) + "Qx"
		}
		escaped := strings.ReplaceAll(url.QueryEscape(password), "+", "%20")
		for _, address := range []string{
			"postgres://u:" + password + "@h/d", "postgresql://u:" + escaped + "@h:1,i:2/d?user=me@corp",
			"postgres://u@h/d?password=" + password, "postgres://u@h/d?pass%77ord=" + escaped + "&sslmode=disable",
			"password='" + keyword.Replace(password) + "' host=h user=u", "host=h user=u password=" + strings.ReplaceAll(keyword.Replace(password), " ", `\ `),
		} {
			cleaned := secrets.Address(address)
			inSQL := []string{"'" + strings.ReplaceAll(address, "'", "''") + "'", "E'" + keyword.Replace(address) + "'", "$link$" + address + "$link$"}
			for _, constant := range inSQL {
				if got := secrets.SQL("select * from dblink(" + constant + ", 'select 1')"); strings.Contains(got+cleaned, "Qx") || !strings.HasSuffix(got, ", 'select 1')") {
					t.Fatalf("%s became %s, and %s became %s", address, cleaned, constant, got)
				}
			}
			before, err := pgconn.ParseConfig(address)
			if err != nil || before.Password != password {
				continue
			}
			after, err := pgconn.ParseConfig(cleaned)
			if err != nil || after.Password != "" || after.Host != before.Host || after.User != before.User || after.Database != before.Database {
				t.Fatalf("%s became %s: %v", address, cleaned, err)
			}
		}
	}
}

func TestMessagesLoseKnownValues(t *testing.T) {
	t.Setenv("AWS_SESSION_TOKEN", "session/value")
	secrets.AddFrom("postgres://ann:open%20sesame@h/d")
	secrets.AddFrom("postgres://social:social@h/d")
	secrets.AddFrom("sc://h/;token=bearer-value")
	secrets.AddVariable("KEY", "Live_Key9-rest")
	for message, want := range map[string]string{
		"open postgres://ann:open%20sesame@h/d: no such file": "open postgres://ann@h/d: no such file",
		"refused open sesame, bearer-value and session/value": "refused ***, *** and ***",
		`invalid input "xLive_Key9-rest"`:                     `invalid input "x${KEY}"`,
		`column "live_key9" does not exist`:                   `column "${KEY}" does not exist`,
		`role "social": write postgres://user:password@host`:  `role "social": write postgres://user:password@host`,
	} {
		if got := secrets.Redact(message); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
