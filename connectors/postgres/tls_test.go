package postgres_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/connectors/postgres/pgtest"
)

// made panics on an error, for steps that only make a test's files.
func made[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asPEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

type identity struct {
	*x509.Certificate
	key *ecdsa.PrivateKey
}

// newIdentity makes a root if there is no issuer.
func newIdentity(name string, serial int64, issuer *identity) *identity {
	own := &identity{key: made(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), Certificate: &x509.Certificate{
		SerialNumber: big.NewInt(serial), Subject: pkix.Name{CommonName: name}, DNSNames: []string{name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IsCA: issuer == nil, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign | x509.KeyUsageDigitalSignature,
	}}
	if issuer == nil {
		issuer = own
	}
	own.Certificate = made(x509.ParseCertificate(made(x509.CreateCertificate(rand.Reader, own.Certificate, issuer.Certificate, own.key.Public(), issuer.key))))
	return own
}

func (i *identity) revoking(serial int64, validFor time.Duration) []byte {
	earlier := time.Now().Add(-2 * time.Hour)
	return asPEM("X509 CRL", made(x509.CreateRevocationList(rand.Reader, &x509.RevocationList{
		Number: big.NewInt(1), ThisUpdate: earlier, NextUpdate: time.Now().Add(validFor),
		RevokedCertificateEntries: []x509.RevocationListEntry{{SerialNumber: big.NewInt(serial), RevocationTime: earlier}},
	}, i.Certificate, i.key)))
}

func TestTLSAndLibpqParameters(t *testing.T) {
	root, stranger := newIdentity("root", 1, nil), newIdentity("stranger", 1, nil)
	leaf := newIdentity("localhost", 2, root)
	server := pgtest.StartTLS(t, asPEM("CERTIFICATE", leaf.Raw), asPEM("PRIVATE KEY", made(x509.MarshalPKCS8PrivateKey(leaf.key))))
	t.Chdir(t.TempDir())
	for name, content := range map[string][]byte{
		"root.crt": asPEM("CERTIFICATE", root.Raw), "stranger.crt": asPEM("CERTIFICATE", stranger.Raw),
		"good.crl": root.revoking(3, time.Hour), "revoked.crl": root.revoking(2, time.Hour), "expired.crl": root.revoking(3, -time.Hour),
		"stranger.crl": stranger.revoking(2, time.Hour), "lists/0a1b2c3d.r0": root.revoking(2, time.Hour), "home/.postgresql/root.crl": root.revoking(2, time.Hour),
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, content, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	const full = "host=localhost&hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert=root.crt"
	for _, test := range []struct{ parameters, variable, want string }{
		{full, "", "TLSv1.3 kindred"},
		{"hostaddr=127.0.0.1&sslmode=require", "", "TLSv1.3"},
		{"host=127.0.0.1&sslmode=verify-ca&sslrootcert=root.crt&sslcrl=good.crl", "", "TLSv1.3"},
		{full + "&keepalives=1&keepalives_idle=30&keepalives_count=3&gssencmode=disable&load_balance_hosts=random&fallback_application_name=app", "", "TLSv1.3 app"},
		{full + "&ssl_max_protocol_version=TLSv1.2", "", "TLSv1.2"},
		{full + "&sslcrl=good.crl", "PGSSLCRL=revoked.crl", "TLSv1.3"},
		{"host=127.0.0.1&sslmode=disable", "", "no encryption"},
		{"host=127.0.0.1&sslmode=verify-full&sslrootcert=root.crt", "", "IP SANs"},
		{full + "&sslrootcert=stranger.crt", "", "unknown authority"},
		{full, "PGSSLCRL=revoked.crl", "CN=localhost has been revoked"},
		{full, "HOME=home", "has been revoked"},
		{full + "&sslcrldir=lists", "", "has been revoked"},
		{"host=127.0.0.1&sslmode=verify-ca&sslrootcert=root.crt&sslcrl=revoked.crl", "", "has been revoked"},
		{"host=127.0.0.1&sslmode=require&sslcrl=revoked.crl", "", "has been revoked"},
		{full + "&sslcrl=expired.crl", "", "it has expired"},
		{full + "&sslcrl=stranger.crl", "", "no revocation list from CN=root"},
		{full + "&sslcrl=absent.crl", "", "sslcrl: open absent.crl"},
		{full + "&gssencmode=require", "", "gssencmode is supported only as disable or prefer"},
		{full, "PGREQUIREPEER=postgres", "PGREQUIREPEER is not supported"},
		{full + "&keepalives_idle=soon", "", "keepalives_idle must be a whole number"},
		{full + "&hostaddr=localhost", "", "hostaddr must hold IP addresses"},
	} {
		t.Run(test.want, func(t *testing.T) {
			if name, value, set := strings.Cut(test.variable, "="); set {
				t.Setenv(name, value)
			}
			var got string
			conn, err := connect(t.Context(), "postgres://postgres@/postgres?port="+server.Port()+"&"+test.parameters)
			if err == nil {
				const query = "select version || ' ' || current_setting('application_name') from pg_stat_ssl where pid = pg_backend_pid()"
				err = errors.Join(conn.QueryRow(t.Context(), query).Scan(&got), conn.Close(t.Context()))
			}
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, test.want) || (err == nil) != strings.HasPrefix(test.want, "TLS") {
				t.Errorf("%s: got %s", test.parameters, got)
			}
		})
	}

	t.Run("the host that answered is the one named", func(t *testing.T) {
		live := "127.0.0.1:" + server.Port()
		url := "postgres://postgres@127.0.0.1:" + pgtest.FreePort(t) + "," + live + "/postgres"
		_, err := newSnapshots(t).Open(t.Context(), edgeTable(url, "absent"))
		if err == nil || !strings.Contains(err.Error(), "database postgres at "+live+":") {
			t.Errorf("got %v, want %s named", err, live)
		}
	})
}

func TestLoadBalancingTriesEachHostFirst(t *testing.T) {
	orders := map[string]bool{}
	for range 60 {
		orders[strings.Join(postgres.Servers(&made(postgres.ConnConfig("postgres://a:1,b:2/d?load_balance_hosts=random")).Config), " ")] = true
	}
	if len(orders) != 2 || !orders["a:1 b:2"] || !orders["b:2 a:1"] {
		t.Errorf("got the orders %v", orders)
	}
}
