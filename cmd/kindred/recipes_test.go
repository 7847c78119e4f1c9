package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestThePythonRecipe(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("KINDRED_TEST_NO_SKIP") == "" {
		t.Skip(err)
	}
	folder := t.TempDir()
	// Four of the six edges stay inside two groups of equal degree, so θ = 2/3.
	writeFile(t, folder+"/edges.csv", "src,dst\n1,2\n1,2\n3,4\n3,4\n1,3\n2,4\n")
	writeFile(t, folder+"/nodes.csv", "id,plan,planet\n1,free,Earth\n2,free,Earth\n3,pro,Earth\n4,pro,Earth\n")
	output, err := exec.CommandContext(t.Context(), "python3", "../../examples/homophily.py", "--edges", folder+"/edges.csv", "--nodes", folder+"/nodes.csv",
		"--set", "results.to="+folder+"/kindred.db", "--set", "graph=g", "--set", "edges.repeats=keep", "--set", "groupings=[{name: plan}, {name: planet}]").CombinedOutput()
	if text := string(output); err != nil || !strings.HasPrefix(text, "g_plan: θ = 0.667") || !strings.Contains(text, "g_planet: θ is undefined") {
		t.Errorf("%v\n%s", err, output)
	}
}
