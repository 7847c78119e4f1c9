package location

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func listed(t *testing.T, location string) (string, error) {
	listing, err := List(t.Context(), location)
	var paths []string
	for _, file := range listing.Files {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, ","), err
}

func TestListingADisk(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"d/1/a.csv", "d/2/b.csv", "d/_SUCCESS", "d/.a.crc", "d/_temporary/c.csv", "odd [1]/e.zip", "elsewhere/f.csv"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"d/latest": "2", "d/2/loop": ".", "d/3": "../elsewhere"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	for location, want := range map[string]string{
		"d":                "d/1/a.csv,d/2/b.csv,d/3/f.csv",
		"d/*":              "d/1/a.csv,d/2/b.csv,d/3/f.csv",
		"./d/*/*.csv":      "d/1/a.csv,d/2/b.csv,d/3/f.csv",
		"**/[ab].csv":      "d/1/a.csv,d/2/b.csv",
		"d/**/*.csv":       "d/1/a.csv,d/2/b.csv,d/3/f.csv",
		"d/1/**/*.csv":     "d/1/a.csv",
		"d/[!1]/":          "d/2/b.csv,d/3/f.csv",
		`odd \[1]/*`:       "odd [1]/e.zip",
		"d/_temporary/*":   "d/_temporary/c.csv",
		"d/_SUCCESS":       "d/_SUCCESS",
		"odd [1]":          "odd [1]/e.zip",
		"odd [1]/e.zip/in": "odd [1]/e.zip/in",
	} {
		if files, err := listed(t, location); err != nil || files != want {
			t.Errorf("%s: got %q, %v; want %s", location, files, err, want)
		}
	}
	if _, err := listed(t, "d/*.tsv"); err == nil || !strings.Contains(err.Error(), "no files") {
		t.Errorf("a glob without a match: %v", err)
	}
	if _, err := listed(t, "d/none.csv"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}
