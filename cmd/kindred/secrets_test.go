package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors/postgres/pgtest"
)

// marker is in each piece of a password, so that part of one is found too.
const marker = "Zq9x"

func sqlText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// wantNoMarker runs kindred, and looks in all that it printed and that is in the working folder.
// A process of its own knows no secret from an earlier command.
func wantNoMarker(t *testing.T, status int, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "kindred", args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		t.Fatalf("%q: %v, want exit status %d\n%s", args, err, status, output)
	}
	written := string(output)
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		written += path
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		written += string(content)
		return err
	}))
	if at := strings.Index(strings.ToLower(written), strings.ToLower(marker)); at >= 0 {
		t.Fatalf("%q let a secret out: %q", args, written[max(0, at-100):min(len(written), at+100)])
	}
}

func TestNoPasswordThatLogsInGetsOut(t *testing.T) {
	admin := pgtest.Start(t).NewDatabase(t)
	pgtest.Exec(t, admin, `create extension dblink; create role `+pgtest.PasswordRole+` login superuser;
		create table follows as select i % 7 as src, i % 5 as dst from generate_series(1, 30) i`)
	guarded := strings.Replace(admin, "postgres@", pgtest.PasswordRole+"@", 1)
	parts, err := url.Parse(guarded)
	must(t, err)
	keywords := fmt.Sprintf("host=%s dbname=%s user=%s password=", parts.Query().Get("host"), parts.Path[1:], pgtest.PasswordRole)
	table := func(from string) []string { return []string{"--edges", from, "--set", "edges.table=follows"} }
	linked := func(address string) []string {
		return []string{"--edges", admin, "--set", "edges.query=select * from dblink(" + address + ", 'table follows') as t(src int, dst int)"}
	}
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	inUser := func(password string) string { return strings.Replace(guarded, "@", ":"+password+"@", 1) }
	quoted := func(password string) string {
		return keywords + "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(password) + "'"
	}
	const anySign = `@:/?&=;'"\ %#$,[{+é`
	random := rand.New(rand.NewPCG(3, 4))
	for _, form := range []struct {
		name, signs string
		flags       func(password string) []string
	}{
		{"bare after the user", `:?&=;'"\#$,[{+é`, func(p string) []string { return table(inUser(p)) }},
		{"escaped after the user", anySign, func(p string) []string { return table(inUser(escape(p))) }},
		{"bare parameter", `@:/?;'"\#$,[{+é`, func(p string) []string { return table(guarded + "&password=" + p) }},
		{"escaped parameter", anySign, func(p string) []string { return table(guarded + "&pass%77ord=" + escape(p)) }},
		{"default of a variable", anySign, func(p string) []string { return table(inUser("${UNSET:-" + escape(p) + "}")) }},
		{"keywords in SQL", anySign, func(p string) []string { return linked(sqlText(quoted(p))) }},
		{"dollar quotes", anySign, func(p string) []string { return linked("$a$" + quoted(p) + "$a$") }},
		{"URL in SQL", anySign, func(p string) []string { return linked(sqlText(inUser(escape(p)))) }},
		{"variable in SQL", anySign, func(p string) []string {
			t.Setenv("LINK", sqlText(quoted(p)))
			return linked("${LINK}")
		}},
	} {
		t.Run(form.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			signs, password := []rune(form.signs), marker
			for _, i := range random.Perm(len(signs)) {
				password += string(signs[i]) + marker
			}
			pgtest.Exec(t, admin, "alter role "+pgtest.PasswordRole+" password "+sqlText(password))
			flags := form.flags(password)
			wantNoMarker(t, exitDone, append([]string{"check"}, flags...)...)
			wantNoMarker(t, exitDone, append([]string{"run", "--out", "out", "--out-format", "csv"}, flags...)...)
			wantNoMarker(t, exitDone, "report", "-o", "report.html")
			wantNoMarker(t, exitDone, "show", "--print-config")
			// A login that dblink is refused counts as a lost connection, whose retries take seconds.
			if !strings.Contains(strings.Join(flags, " "), "dblink") {
				wantNoMarker(t, exitFailed, append([]string{"run"}, form.flags(password+marker)...)...)
			}
		})
	}

	t.Run("refused", func(t *testing.T) {
		t.Chdir(t.TempDir())
		t.Setenv("TOKEN", "Live"+marker+"_"+marker)
		for _, where := range []string{"src = '${TOKEN}'", "src = ${TOKEN}", "src ${TOKEN}"} {
			wantNoMarker(t, exitFailed, append([]string{"run", "--set", "edges.where=" + where}, table(admin)...)...)
		}
		for _, address := range []string{"postgres:/u:" + marker + "@h/d", "u:" + marker + "@h/d", "h/d?password=" + marker, "host=h password=" + marker} {
			wantNoMarker(t, exitUsage, "run", "--edges", address)
			wantNoMarker(t, exitUsage, "run", address)
			wantNoMarker(t, exitUsage, "run", "-c", address)
			wantNoMarker(t, exitUsage, append([]string{"run", "--set", "results.to=" + address}, table(admin)...)...)
		}
	})

	t.Run("SQL without a secret is kept whole", func(t *testing.T) {
		t.Chdir(t.TempDir())
		where := func(limit int) string {
			return fmt.Sprintf("edges.where='a' <> 'http://h:3000' and src < %d and 'b' not like '%%@corp'", limit)
		}
		night := append([]string{"run", "--set", "graph=g", "--as-of", "2026-01-01", "--publish", "--json"}, table(admin)...)
		first := mustRun(t, append(night, "--set", where(5))...)
		writeFile(t, "again.yaml", mustRun(t, "show", "--print-config"))
		want, got := figuresIn(t, first)[0].Input, figuresIn(t, mustRun(t, "run", "-c", "again.yaml", "--json"))[0].Input
		if got.Rows != want.Rows || want.Rows != 22 {
			t.Errorf("the run read %d rows and its repeat %d, want 22", want.Rows, got.Rows)
		}
		if edited := runKindred(t, append(night, "--set", where(6))...); edited.status != exitRejected || !strings.Contains(edited.stderr, "edges.where was") {
			t.Errorf("after an edit, the exit status is %d\n%s", edited.status, edited.stderr)
		}
	})
}
