package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// As in kindred run --publish 2>&1 | head -1.
func TestAReaderThatLeavesStopsNothing(t *testing.T) {
	quickstart, err := filepath.Abs("../../examples/quickstart.yaml")
	must(t, err)
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	command := exec.CommandContext(t.Context(), "kindred", "run", "-c", quickstart, "--set", "graph=g", "--set", "metrics=kindred.prom",
		"--set", "results.to=kindred.db", "--as-of", "2024-01-02..2024-01-03", "--publish", "--out", "out", "--out-format", "csv")
	command.Dir, command.Stdout, command.Stderr = t.TempDir(), writer, writer
	must(t, command.Run())
	must(t, writer.Close())
	for file, want := range map[string]string{"kindred.prom": `kindred_last_run_success{graph="g"} 1`, "out/runs.csv": "\ng,2024-01-03,"} {
		if text, err := os.ReadFile(filepath.Join(command.Dir, file)); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s (%v)", file, want, err)
		}
	}
}
