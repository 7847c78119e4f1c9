// Package s3test starts a throw-away S3 server, SeaweedFS, on the loopback
// interface. Where the program is missing a test skips, unless
// KINDRED_TEST_NO_SKIP is set, when it fails.
package s3test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// The server's one bucket, and its keys.
const (
	Bucket    = "lake"
	AccessKey = "test-access-key"
	SecretKey = "test/secret+key"
)

// Server is a running store, behind a proxy that counts and disturbs its answers.
type Server struct {
	// Sent counts the bytes of the answers' bodies.
	Sent atomic.Int64
	// Stop kills the store.
	Stop func()

	client  *s3.Client
	disturb atomic.Pointer[func(*http.Response)]
}

// Start runs a server until the test ends, and points the AWS settings of the
// process at it and at nothing else.
func Start(t *testing.T) *Server {
	t.Helper()
	s := &Server{}
	store := s.launch(t)
	proxy := httputil.NewSingleHostReverseProxy(store)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy.ModifyResponse = func(answer *http.Response) error {
		if answer.Request.Method == http.MethodGet {
			s.Sent.Add(max(answer.ContentLength, 0))
		}
		if disturb := s.disturb.Load(); disturb != nil {
			(*disturb)(answer)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": front.URL, "AWS_ENDPOINT_URL_S3": front.URL, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": AccessKey, "AWS_SECRET_ACCESS_KEY": SecretKey, "AWS_SESSION_TOKEN": "", "AWS_REGION": "us-east-1",
		"AWS_PROFILE": "", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	s.client = s3.New(s3.Options{
		BaseEndpoint: new(store.String()), UsePathStyle: true, Region: "us-east-1", RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(AccessKey, SecretKey, ""),
	})
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		_, err := s.client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new(Bucket)})
		if err == nil {
			return s
		}
		if time.Now().After(deadline) {
			t.Fatal("the S3 server did not start:", err)
		}
	}
}

func (s *Server) launch(t *testing.T) *url.URL {
	program, err := exec.LookPath(cmp.Or(os.Getenv("KINDRED_TEST_WEED"), "weed"))
	if err != nil && os.Getenv("KINDRED_TEST_NO_SKIP") != "" {
		t.Fatal("SeaweedFS is not installed, and KINDRED_TEST_NO_SKIP is set")
	} else if err != nil {
		t.Skip("SeaweedFS is not installed")
	}
	folder := t.TempDir()
	command := exec.Command(program, "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-s3.port.iceberg=0", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-master.volumeSizeLimitMB=64", "-volume.minFreeSpace=0")
	command.Dir, command.Env = folder, []string{"AWS_ACCESS_KEY_ID=" + AccessKey, "AWS_SECRET_ACCESS_KEY=" + SecretKey, "AWS_EC2_METADATA_DISABLED=true"}
	var listeners []net.Listener
	for _, name := range []string{"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		listeners = append(listeners, listener)
		command.Args = append(command.Args, fmt.Sprintf("-%s=%d", name, listener.Addr().(*net.TCPAddr).Port))
	}
	for _, listener := range listeners {
		_ = listener.Close()
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	s.Stop = sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		// It keeps a socket for each port in a folder that no flag moves.
		for _, listener := range listeners {
			sockets, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-%d.sock", listener.Addr().(*net.TCPAddr).Port))
			for _, socket := range sockets {
				_ = os.Remove(socket)
			}
		}
	})
	t.Cleanup(s.Stop)
	return &url.URL{Scheme: "http", Host: listeners[0].Addr().String()}
}

// Disturb has each answer pass through a function until the test ends.
func (s *Server) Disturb(t *testing.T, disturb func(*http.Response)) {
	s.disturb.Store(&disturb)
	t.Cleanup(func() { s.disturb.Store(nil) })
}

// Put stores an object, and returns its s3:// address.
func (s *Server) Put(t *testing.T, key string, data []byte) string {
	t.Helper()
	if _, err := s.client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: new(Bucket), Key: &key, Body: bytes.NewReader(data)}); err != nil {
		t.Error(err)
	}
	return "s3://" + Bucket + "/" + key
}

// PutAll stores a tree of files under a prefix.
func (s *Server) PutAll(t *testing.T, prefix string, files fs.FS) {
	t.Helper()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		s.Put(t, filepath.Join(prefix, name), data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
