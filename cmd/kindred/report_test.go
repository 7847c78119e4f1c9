package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReportCommand(t *testing.T) {
	folder := newStoreFolder(t)
	examples, err := filepath.Abs("../../examples/quickstart")
	folder.check(err)
	t.Chdir(folder.path)
	folder.check(os.CopyFS("quickstart", os.DirFS(examples)))
	folder.expect(exitFailed, "report -o r.html", "no run has been stored")

	const run = "run --edges quickstart/edges.csv --nodes quickstart/nodes.csv --time ts --set graph=follows"
	folder.expect(exitDone, run+" --as-of 2024-06-29 --publish")
	folder.expect(exitDone, run+" --as-of 2024-06-30 --publish")
	folder.expect(exitFailed, "run --edges missing.csv")
	folder.expect(exitDone, "report latest -o -", "This run failed", "missing.csv")

	page := folder.expect(exitDone, "report -o -", "As of 2024-06-30", "2 published nights", "More divided since")
	folder.check(os.WriteFile("r.html", []byte(strings.Repeat("older and longer ", 100_000)), 0o600))
	folder.expect(exitDone, "report -o r.html", "Wrote r.html from run", "of graph follows")

	folder.check(os.CopyFS("examples", os.DirFS(filepath.Dir(examples))))
	mustRun(t, "run", "-c", "examples/quickstart.yaml", "--set", "results.to=r.db")
	if set := folder.expect(exitDone, "report -o -", "2 groupings", "Moderately, by community", "<summary>By device", "mixes more"); strings.Contains(set, folder.path) {
		t.Errorf("the report names the folder %s", folder.path)
	}

	folder.expect(exitUsage, "report", `"output" not set`)
	folder.expect(exitUsage, "report -o r.db", "must end in .html")
	folder.expect(exitFailed, "report nonesuch -o r.html", `no run matches "nonesuch"`)
	folder.expect(exitFailed, "report -o absent/r.html", "cannot write absent/r.html: no such file or directory")
	folder.check(os.Mkdir("folder.html", 0o700))
	folder.expect(exitFailed, "report -o folder.html", "cannot write folder.html")

	if written, err := os.ReadFile("r.html"); err != nil || string(written) != page {
		t.Errorf("r.html is not the whole of the first report: %v", err)
	}
	if left, _ := filepath.Glob(".*html*"); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
}
