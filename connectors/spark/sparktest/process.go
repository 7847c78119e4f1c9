package sparktest

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// process is a shell script, in a process group of its own, that waits for its
// standard input to close, which it does even if the test process is killed.
type process struct {
	command *exec.Cmd
	leash   io.Closer
}

// exitMark is a file that appears if a program ends by itself.
const exitMark = "exited"

// start runs one of Spark's programs until it is killed or the tests end.
func (c *Cluster) start(t testing.TB, name, program string, arguments ...string) *process {
	t.Helper()
	return c.leash(t, name, `{ "$@"; : >`+exitMark+`; } & read -r _; kill -s KILL 0`, append([]string{filepath.Join(c.home, "bin", program)}, arguments...)...)
}

func (c *Cluster) leash(t testing.TB, name, script string, arguments ...string) *process {
	t.Helper()
	log, err := os.Create(filepath.Join(c.folder, name+".log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close() //nolint:errcheck // Only the process writes to it.
	command := exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, arguments...)...)
	command.Dir, command.Stdout, command.Stderr = c.folder, log, log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "JAVA_HOME=" + os.Getenv("JAVA_HOME"), "LC_ALL=C.UTF-8",
		"SPARK_HOME=" + c.home, "SPARK_SCALA_VERSION=2.13", "SPARK_LOCAL_IP=" + host, "SPARK_LOCAL_HOSTNAME=" + host,
		"SPARK_LOCAL_DIRS=" + c.folder, "SPARK_DAEMON_MEMORY=2g",
		"SPARK_DAEMON_JAVA_OPTS=" + quickStart + " -Dspark.master.rest.enabled=false",
		"JAVA_TOOL_OPTIONS=-XX:-UsePerfData -Djava.io.tmpdir=" + c.folder,
	}
	leash, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return &process{command, leash}
}

func (p *process) kill() {
	_ = p.leash.Close()
	_ = p.command.Wait() // It reports the signal that was asked for.
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // It only reserved a number.
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

func listens(address string) bool {
	conn, err := net.Dial("tcp", address)
	return err == nil && conn.Close() == nil
}
