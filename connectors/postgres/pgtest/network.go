package pgtest

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// StartTLS runs a new server that also listens on 127.0.0.1, there only with TLS.
// The certificate and key are in PEM form.
func StartTLS(t testing.TB, certificate, key []byte) *Server {
	t.Helper()
	s := initialise(t)
	s.port = FreePort(t)
	data := filepath.Join(s.folder, "data")
	write(t, filepath.Join(data, "pg_hba.conf"), access+"hostssl all all 127.0.0.1/32 trust\n")
	write(t, filepath.Join(data, "server.crt"), string(certificate))
	keyFile := filepath.Join(data, "server.key")
	if err := os.WriteFile(keyFile, key, 0o600); err != nil {
		t.Fatal(err)
	}
	own(t, keyFile)
	s.start(t, "-c", "listen_addresses=127.0.0.1", "-c", "ssl=on")
	return s
}

// Port is the server's port.
func (s *Server) Port() string { return s.port }

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) string {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // Nothing has connected.
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
