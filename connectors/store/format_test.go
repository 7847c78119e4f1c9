package store

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kindred/kindred/migrations"
	"github.com/kindred/kindred/schemas"
)

var release = flag.Bool("release", false, "keep the schema and the document format as released; add-fixture.sh sets this")

// keysOf lists every key that a type's JSON may have, with what it holds.
func keysOf(path string, goType reflect.Type) (keys []string) {
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		return keysOf(path, goType.Elem())
	case kind == reflect.Slice:
		return keysOf(path+"[]", goType.Elem())
	case kind != reflect.Struct || goType == reflect.TypeFor[time.Time]():
		return []string{path + " " + kind.String()}
	}
	for field := range goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && name == "" {
			keys = append(keys, keysOf(path, field.Type)...)
		} else if field.IsExported() && name != "-" {
			keys = append(keys, keysOf(path+"."+name, field.Type)...)
		}
	}
	slices.Sort(keys)
	return keys
}

func storedKeys() []string {
	return append(keysOf("result", reflect.TypeFor[schemas.Result]()), keysOf("run", reflect.TypeFor[schemas.Run]())...)
}

func formatFile(format int) string { return fmt.Sprintf("testdata/released/format-%d.txt", format) }

func TestReleasedDocumentFormatsStay(t *testing.T) {
	// upgraded lists the released keys that an upgrade takes to another place.
	var upgraded []string
	now := storedKeys()
	for format := 1; format <= documentFormat; format++ {
		text, err := os.ReadFile(formatFile(format))
		if format == documentFormat && errors.Is(err, fs.ErrNotExist) {
			break // It has not been released.
		}
		must(t, err)
		then := strings.Split(strings.TrimSpace(string(text)), "\n")
		if format == documentFormat && !slices.Equal(then, now) {
			t.Errorf("the stored JSON differs from the released format %d: raise documentFormat", format)
		}
		for _, key := range then {
			if !slices.Contains(now, key) && !slices.Contains(upgraded, key) {
				t.Errorf("format %d has %s, which would be lost: write an upgrade for it", format, key)
			}
		}
	}
}

func TestUpgradingAResult(t *testing.T) {
	for released, want := range map[string]string{
		`{"mixing":[{"edges":1}],"tuning":{"edges":7,"pairs":[{"share":1}],"theta":{"value":0.5}}}`: `{"mixing":[],"tuning":` +
			`{"affinity":1,"edges":7,"effective_edges":7,"pairs":[],"recent_theta":0.5,"theta":{"value":0.5}}}`,
		`{"input":{"rows":9007199254740993},"mixing":[]}`: `{"input":{"rows":9007199254740993},"mixing":[]}`,
	} {
		if got, err := upgradeResult([]byte(released), 1); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	_, err := upgradeResult([]byte(`{}`), documentFormat+1)
	wantError(t, err, "upgrade kindred")
}

func TestMain(m *testing.M) {
	if flag.Parse(); !*release {
		os.Exit(m.Run())
	}
	files := map[string]string{
		formatFile(documentFormat):                                          strings.Join(storedKeys(), "\n") + "\n",
		fmt.Sprintf("testdata/released/sqlite/%04d.sql", schemas.Version):   migrations.SQLite()[schemas.Version-1],
		fmt.Sprintf("testdata/released/postgres/%04d.sql", schemas.Version): migrations.Postgres()[schemas.Version-1],
	}
	for path, content := range files {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			panic(err)
		}
	}
}
