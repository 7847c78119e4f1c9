package store

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// closedStore returns a file that holds one published run and that nobody has open.
func closedStore(t *testing.T, path string) config.Results {
	results := config.Results{To: path}
	s, err := Open(t.Context(), results, Write)
	must(t, err)
	save(t, s, night("a", 1), always)
	must(t, s.Close())
	return results
}

// wantUntouched checks that use leaves a file as it is, and alone in its folder.
func wantUntouched(t *testing.T, path string, use func()) {
	t.Helper()
	before, err := os.ReadFile(path)
	must(t, err)
	use()
	after, err := os.ReadFile(path)
	must(t, err)
	files, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if !bytes.Equal(before, after) || len(files) != 1 {
		t.Errorf("%s changed, or is not alone among %v", path, files)
	}
}

func TestReadingWritesNothing(t *testing.T) {
	results := closedStore(t, filepath.Join(t.TempDir(), "new folder", "100% é?mode=memory#.db"))
	wantUntouched(t, results.To, func() {
		_, err := Probe(t.Context(), results)
		must(t, err)
		s, err := Open(t.Context(), results, Read)
		must(t, err)
		wantStates(t, s, "a complete*")
		wantError(t, s.Begin(t.Context(), &night("b", 2).Run), "readonly")
		must(t, s.Close())
	})
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	text, database := newFile(t), newFile(t)
	must(t, os.WriteFile(text.To, []byte("source,target\n1,2\n"), 0o600))
	theirs := newConsumer(t, database)
	theirs.do(`create table runs (kilometres)`)
	must(t, theirs.Close())
	for _, results := range []config.Results{text, database} {
		wantUntouched(t, results.To, func() {
			for _, access := range []Access{Read, Write, Upgrade} {
				_, err := Open(t.Context(), results, access)
				wantError(t, err, "not a Kindred results database")
			}
		})
	}
	_, err := Open(t.Context(), config.Results{To: t.TempDir()}, Write)
	wantError(t, err, "not a file")
	_, err = Probe(t.Context(), config.Results{To: filepath.Join(text.To, "kindred.db")})
	wantError(t, err, "not a directory")
}

func TestTruncatedFile(t *testing.T) {
	results := closedStore(t, newFile(t).To)
	must(t, os.Truncate(results.To, 20000))
	wantUntouched(t, results.To, func() {
		_, err := Open(t.Context(), results, Write)
		wantError(t, err, "the file is damaged")
	})
}

func runChild(t *testing.T, test string, results config.Results) {
	if output, err := child(t, test, results).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestReadOnlyFile(t *testing.T) {
	for _, modes := range []struct{ folder, file os.FileMode }{{0o555, 0o666}, {0o777, 0o444}} {
		folder := t.TempDir()
		results := closedStore(t, filepath.Join(folder, "kindred.db"))
		must(t, os.Chmod(filepath.Dir(folder), 0o755))
		must(t, os.Chmod(results.To, modes.file))
		must(t, os.Chmod(folder, modes.folder))
		wantUntouched(t, results.To, func() { runChild(t, "TestChildMayOnlyRead", results) })
		must(t, os.Chmod(folder, 0o755))
	}
}

func TestChildMayOnlyRead(t *testing.T) {
	results, isChild := childStore()
	if !isChild {
		return
	}
	if os.Getuid() == 0 {
		const nobody = 65534 // Permissions do not bind root.
		must(t, syscall.Setuid(nobody))
	}
	_, err := Open(t.Context(), results, Write)
	wantError(t, err, "is read-only")
	_, err = Probe(t.Context(), results)
	wantError(t, err, "is read-only")
	wantStates(t, mustOpen(t, results, Read), "a complete*")
}

func TestFullDisk(t *testing.T) {
	results := closedStore(t, newFile(t).To)
	runChild(t, "TestChildRunsOutOfSpace", results)
	s := mustOpen(t, results, Write)
	save(t, s, night("c", 3), nil)
	wantStates(t, s, "c complete, b failed, a complete*")
	reader := newConsumer(t, results)
	reader.want(`pragma integrity_check`, "ok")
	reader.want(`select distinct run_id from tuning_pairs order by 1`, "a, c")
}

func TestChildRunsOutOfSpace(t *testing.T) {
	results, isChild := childStore()
	if !isChild {
		return
	}
	signal.Ignore(syscall.SIGXFSZ)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 400 << 10, Max: 400 << 10}))
	s, record := mustOpen(t, results, Write), largeNight("b", 2, 120)
	wantError(t, s.Finish(t.Context(), schemas.Set{record}, always), "the disk may be full")
	record.Run.Status, record.Result = schemas.Failed, nil
	must(t, s.Finish(t.Context(), schemas.Set{record}, nil))
}

func BenchmarkFirstRun(b *testing.B) {
	for _, groups := range []int{3, 200} {
		b.Run(fmt.Sprint(groups, " groups"), func(b *testing.B) {
			record := largeNight("a", 1, groups)
			for b.Loop() {
				s, err := Open(b.Context(), newFile(b), Write)
				must(b, err)
				save(b, s, record, always)
				must(b, s.Close())
			}
		})
	}
}
