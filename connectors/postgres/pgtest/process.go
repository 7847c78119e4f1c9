package pgtest

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// find locates a program, also where Debian keeps it off the PATH.
func find(t testing.TB, program string) string {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + program)
	slices.Reverse(debian)
	for _, candidate := range append(debian, program, "/usr/sbin/"+program) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("KINDRED_TEST_NO_SKIP") != "" {
		t.Fatalf("%s is not installed, and KINDRED_TEST_NO_SKIP is set", program)
	}
	t.Skipf("%s is not installed", program)
	return ""
}

// owner returns the user that servers run as, since they refuse root; nil means
// the current one.
func owner(t testing.TB) *syscall.Credential {
	t.Helper()
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		t.Fatal(err)
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func newFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp("/tmp", "pgtest") //nolint:usetesting // A socket's path must be short, and open to the server's user.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	own(t, folder)
	return folder
}

// own gives a file to the servers' user.
func own(t testing.TB, path string) {
	t.Helper()
	if owner := owner(t); owner != nil {
		if err := os.Chown(path, int(owner.Uid), int(owner.Gid)); err != nil {
			t.Fatal(err)
		}
	}
}

func command(t testing.TB, folder, path string, arguments ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(path, arguments...)
	cmd.Dir = folder
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner(t), Setpgid: true}
	return cmd
}

func run(t testing.TB, folder, program string, arguments ...string) {
	t.Helper()
	if output, err := command(t, folder, find(t, program), arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// watchdog runs a server until standard input closes, which it does even if the
// test process is killed. Its arguments are a folder to remove afterwards, the
// signal that stops the server, and the command.
const watchdog = `folder=$1 signal=$2; shift 2; "$@" & read -r _; kill -s "$signal" $! 2>&-; wait; rm -rf "$folder"`

// logTail is how many bytes of a server's log a failed test shows.
const logTail = 2000

// serve runs a server until the test ends, and waits for it to answer at url.
func serve(t testing.TB, folder, url, signal, program string, arguments ...string) {
	t.Helper()
	log, err := os.Create(filepath.Join(folder, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close() //nolint:errcheck // Only the server writes to it.
	cmd := command(t, folder, "/bin/sh", append([]string{"-c", watchdog, "sh", folder, signal, find(t, program)}, arguments...)...)
	cmd.Stdout, cmd.Stderr = log, log
	leash, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			output, _ := os.ReadFile(log.Name())
			t.Logf("the log of %s ends:\n%s", program, output[max(0, len(output)-logTail):])
		}
		if err := errors.Join(leash.Close(), cmd.Wait()); err != nil {
			t.Errorf("stopping %s: %v", program, err)
		}
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		_, err := execute(url, "select")
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s did not start: %v", program, err)
		}
	}
}
