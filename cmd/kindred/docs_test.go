package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	relative   = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

// TestTheManualsCommandsRun runs each page's sh blocks in order, in a folder
// that has the examples, and follows its links.
func TestTheManualsCommandsRun(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			must(t, err)
			for _, link := range relative.FindAllStringSubmatch(string(text), -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
					t.Error(err)
				}
			}
			folder := t.TempDir()
			must(t, os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")))
			for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
				shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", strings.ReplaceAll(block[1], "go run ./cmd/kindred", "kindred"))
				shell.Dir = folder
				if output, err := shell.CombinedOutput(); err != nil {
					t.Errorf("%s%v\n%s", block[1], err, output)
				}
			}
		})
	}
}

func TestTheReadmeQuotesTheQuickstart(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	must(t, err)
	quoted := regexp.MustCompile("(?s)```text\n(.*?)```").FindSubmatch(readme)[1]
	got := runKindred(t, "run", "-c", "../../examples/quickstart.yaml", "--set", "results.to="+filepath.Join(t.TempDir(), "k.db"))
	for line := range strings.Lines(string(quoted)) {
		if !strings.Contains(got.stdout, line) {
			t.Errorf("the README quotes\n%sbut the command prints\n%s", line, got.stdout)
		}
	}
}

func TestEveryCommandHasExamplesThatUseItsFlags(t *testing.T) {
	root := newRootCommand(new(bool))
	flags := regexp.MustCompile(` --([a-z-]+)`)
	var visit func(command *cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Example == "" {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for line := range strings.Lines(command.Example) {
			words := strings.Fields(line)
			if len(words) == 0 || words[0] != "kindred" {
				continue
			}
			named, _, err := root.Find(words[1:])
			must(t, err)
			for _, flag := range flags.FindAllStringSubmatch(line, -1) {
				if named.Flags().Lookup(flag[1]) == nil && named.PersistentFlags().Lookup(flag[1]) == nil {
					t.Errorf("there is no --%s in: %s", flag[1], line)
				}
			}
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(root)
}
