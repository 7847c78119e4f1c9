// Package sparktest runs a real Spark cluster for tests: a standalone master,
// two workers and a Connect server, on 127.0.0.1. SPARK_HOME locates Spark,
// which .ci/install-spark installs. Where it is missing a test skips, unless
// KINDRED_TEST_NO_SKIP is set, when it fails.
package sparktest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	host = "127.0.0.1"
	// postgresDriver is where Debian puts the JDBC driver.
	postgresDriver = "/usr/share/java/postgresql.jar"
	// quickStart trades peak speed, which tests never reach, for starting sooner.
	quickStart = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m"
)

// Cluster is the test process's cluster, which dies with it.
type Cluster struct {
	// URL is the value for the setting engine.
	URL string

	home, folder   string
	masterPort     string
	pagesPort      string
	janitor        *process
	master, server *process
	workers        [2]*process
}

var shared Cluster

// Shared returns the cluster, starting whichever of its processes are not
// running. Tests that use it must not be parallel at the top level.
func Shared(t testing.TB) *Cluster {
	t.Helper()
	if testing.Short() {
		t.Skip("Spark takes too long for -short")
	}
	c := &shared
	c.home = os.Getenv("SPARK_HOME")
	require(t, filepath.Join(c.home, "bin", "spark-class"), "Spark is not installed: set SPARK_HOME to what .ci/install-spark prints")
	if c.master == nil {
		c.startMaster(t)
	}
	for i, worker := range c.workers {
		if worker == nil {
			c.workers[i] = c.start(t, "worker"+strconv.Itoa(i), "spark-class", "org.apache.spark.deploy.worker.Worker",
				"--host", host, "--webui-port", "0", "--cores", "1", "--memory", "2g", "--work-dir", "work"+strconv.Itoa(i), c.masterURL())
		}
	}
	if c.server == nil {
		c.startServer(t)
	}
	c.Await(t, "two executors", func() bool {
		var executors []struct{ ID string }
		return c.get("executors", &executors) == nil && len(executors) == len(c.workers)+1 && listens(c.URL[len("sc://"):])
	})
	return c
}

// RequirePostgresDriver skips a test, or fails it, if the cluster cannot read Postgres.
func RequirePostgresDriver(t testing.TB) {
	t.Helper()
	require(t, postgresDriver, "the Postgres JDBC driver is not installed: run .ci/install-spark")
}

func require(t testing.TB, path, missing string) {
	t.Helper()
	if _, err := os.Stat(path); err == nil {
		return
	}
	if os.Getenv("KINDRED_TEST_NO_SKIP") != "" {
		t.Fatal(missing + " (KINDRED_TEST_NO_SKIP is set)")
	}
	t.Skip(missing)
}

func (c *Cluster) masterURL() string { return "spark://" + net.JoinHostPort(host, c.masterPort) }

func (c *Cluster) startMaster(t testing.TB) {
	t.Helper()
	var err error
	if c.folder, err = os.MkdirTemp("", "sparktest"); err != nil { //nolint:usetesting // It outlives the test that starts the cluster.
		t.Fatal(err)
	}
	c.janitor, c.masterPort = c.leash(t, "janitor", `read -r _; sleep 1; rm -rf "$1"`, c.folder), freePort(t)
	c.master = c.start(t, "master", "spark-class", "org.apache.spark.deploy.master.Master", "--host", host, "--port", c.masterPort, "--webui-port", "0")
	c.Await(t, "the master", func() bool { return listens(net.JoinHostPort(host, c.masterPort)) })
}

func (c *Cluster) startServer(t testing.TB) {
	t.Helper()
	port := freePort(t)
	c.URL, c.pagesPort = "sc://"+net.JoinHostPort(host, port), freePort(t)
	arguments := []string{"--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "--master", c.masterURL()}
	for _, setting := range []string{
		"connect.grpc.binding.address=" + host, "connect.grpc.binding.port=" + port,
		"driver.host=" + host, "ui.port=" + c.pagesPort, "ui.liveUpdate.period=0",
		"executor.memory=2g",
		"driver.extraClassPath=" + postgresDriver, "executor.extraClassPath=" + postgresDriver,
		"driver.extraJavaOptions=" + quickStart, "executor.extraJavaOptions=" + quickStart,
		"sql.catalogImplementation=in-memory", "sql.shuffle.partitions=4", "locality.wait=0",
		// Sessions then share their compiled code.
		"sql.artifact.isolation.enabled=false", "sql.codegen.cache.maxEntries=2000",
		"shuffle.io.maxRetries=0",
	} {
		arguments = append(arguments, "--conf", "spark."+setting)
	}
	c.server = c.start(t, "server", "spark-submit", append(arguments, "spark-internal")...)
}

// KillWorker kills one worker and its executor without warning.
func (c *Cluster) KillWorker() {
	c.workers[0].kill()
	c.workers[0] = nil
}

// KillServer kills the Connect server without warning.
func (c *Cluster) KillServer() {
	c.server.kill()
	c.server = nil
}

var complaint = regexp.MustCompile(`.*(ERROR|Error|Exception|not found|not set).*`)

// Await waits until something has come about.
func (c *Cluster) Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(c.folder, exitMark)); err == nil || time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s; the logs say:\n%s", what, strings.Join(complaint.FindAllString(c.Logs(t), 40), "\n"))
		}
	}
}

// Logs returns all that the cluster's processes have logged.
func (c *Cluster) Logs(t testing.TB) string {
	t.Helper()
	executors, _ := filepath.Glob(filepath.Join(c.folder, "work*", "*", "*", "std*"))
	daemons, _ := filepath.Glob(filepath.Join(c.folder, "*.log"))
	var logs []byte
	for _, path := range append(executors, daemons...) {
		log, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, log...)
	}
	return string(logs)
}

// Report decodes a page of the server's monitoring API, such as "stages".
func (c *Cluster) Report(t testing.TB, page string, into any) {
	t.Helper()
	if err := c.get(page, into); err != nil {
		t.Fatal(err)
	}
}

// Count counts the entries on a page of the monitoring API, such as
// "jobs?status=running" or "storage/rdd".
func (c *Cluster) Count(t testing.TB, page string) int {
	t.Helper()
	var entries []struct{}
	c.Report(t, page, &entries)
	return len(entries)
}

func (c *Cluster) get(page string, into any) error {
	var applications []struct{ ID string }
	root := "http://" + net.JoinHostPort(host, c.pagesPort) + "/api/v1/applications"
	if err := getJSON(root, &applications); err != nil {
		return err
	}
	if len(applications) == 0 {
		return fmt.Errorf("%s lists no application", root)
	}
	return getJSON(root+"/"+applications[0].ID+"/"+page, into)
}

func getJSON(url string, into any) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	return json.NewDecoder(response.Body).Decode(into)
}
