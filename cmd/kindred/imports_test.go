package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// TestImportsPointDownwards keeps the table in docs/architecture.md true.
func TestImportsPointDownwards(t *testing.T) {
	const module = `"github.com/kindred/kindred/`
	layers := []struct {
		folder    string
		mayImport []string
	}{
		{"jobs", []string{"connectors", "config", "schemas", "migrations", "kpa", "internal"}},
		{"connectors", []string{"config", "schemas", "migrations", "kpa", "internal"}},
		{"schemas", []string{"kpa"}},
		{"config", nil},
		{"migrations", []string{"schemas"}},
		{"kpa", []string{"internal"}},
		{"internal", nil},
	}
	for _, layer := range layers {
		err := fs.WalkDir(os.DirFS("../.."), layer.folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || layer.folder == "internal" && strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+path, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, imported := range file.Imports {
				name, ours := strings.CutPrefix(strings.TrimSuffix(imported.Path.Value, `"`), module)
				if folder, _, _ := strings.Cut(name, "/"); ours && folder != layer.folder && !slices.Contains(layer.mayImport, folder) {
					t.Errorf("%s may not import %s", path, name)
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}
