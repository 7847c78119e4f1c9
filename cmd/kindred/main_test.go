package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kindred/kindred/schemas"
)

// TestMain puts this binary on the PATH as kindred, for tests that need a real process.
func TestMain(m *testing.M) {
	// Under the race detector, each process would sleep for a second as it exits.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0"); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"kindred": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/scripts", Setup: func(env *testscript.Env) error {
		examples, err := filepath.Abs("../../examples")
		env.Setenv("EXAMPLES", examples)
		env.Setenv("GORACE", os.Getenv("GORACE"))
		return err
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// "exits N ARGS" runs kindred and wants that status.
		"exits": func(script *testscript.TestScript, _ bool, args []string) {
			got := "0"
			if err := script.Exec("kindred", args[1:]...); err != nil {
				got = strings.TrimPrefix(err.Error(), "exit status ")
			}
			if got != args[0] {
				script.Fatalf("exit status %s, want %s", got, args[0])
			}
		},
	}})
}

// outcome is how a command ended.
type outcome struct {
	status         int
	stdout, stderr string
}

func runKindred(t *testing.T, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := execute(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	got := runKindred(t, args...)
	if got.status != exitDone {
		t.Fatalf("%v: exit status %d\n%s", args, got.status, got.stderr)
	}
	return got.stdout
}

// figuresIn reads each line of --json, without what differs between equal runs.
func figuresIn(t *testing.T, output string) (results []schemas.Result) {
	t.Helper()
	for line := range strings.Lines(output) {
		var result schemas.Result
		must(t, json.Unmarshal([]byte(line), &result))
		result.RunID, result.Graph, result.Input.Sources = "", "", nil
		results = append(results, result)
	}
	return results
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o600))
}
