package postgres

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

func (p parameters) applyTLS(settings *pgconn.Config) error {
	for _, route := range slices.Concat(routesByServer(settings)...) {
		if route.TLSConfig == nil {
			continue
		}
		lists, err := p.revocationLists()
		if err != nil {
			return err
		}
		route.TLSConfig.MinVersion, route.TLSConfig.MaxVersion = tlsVersions[p["ssl_min_protocol_version"]], tlsVersions[p["ssl_max_protocol_version"]]
		if len(lists) > 0 {
			route.TLSConfig.VerifyConnection = func(state tls.ConnectionState) error {
				return checkRevocation(lists, state.PeerCertificates, route.TLSConfig.RootCAs)
			}
		}
	}
	return nil
}

// revocationLists reads the files that libpq would.
func (p parameters) revocationLists() (lists []*x509.RevocationList, err error) {
	var files []string
	if folder := p["sslcrldir"]; folder != "" {
		if files, _ = filepath.Glob(filepath.Join(folder, "*.r[0-9]*")); files == nil {
			return nil, fmt.Errorf("sslcrldir: %s holds no revocation list under a name that openssl rehash gives", folder)
		}
	}
	if p["sslcrl"] != "" {
		files = append(files, p["sslcrl"])
	}
	if home, err := os.UserHomeDir(); err == nil && files == nil {
		files, _ = filepath.Glob(filepath.Join(home, ".postgresql", "root.crl"))
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("sslcrl: %w", err)
		}
		before := len(lists)
		for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
			list, err := x509.ParseRevocationList(block.Bytes)
			if err != nil {
				return nil, fmt.Errorf("sslcrl: %s: %w", file, err)
			}
			lists = append(lists, list)
		}
		if len(lists) == before {
			return nil, fmt.Errorf("sslcrl: %s holds no revocation list in PEM form", file)
		}
	}
	return lists, nil
}

// checkRevocation wants, as libpq does, a current list from the issuer of each
// certificate between the server and a trusted root. The lists are local files,
// and so as trusted as the roots.
func checkRevocation(lists []*x509.RevocationList, sent []*x509.Certificate, roots *x509.CertPool) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range sent[1:] {
		intermediates.AddCert(certificate)
	}
	// If this fails, the sslmode is one that trusts any certificate.
	chains, err := sent[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
	verified := err == nil
	for _, certificate := range slices.Concat(append(chains, sent)...) {
		covered := bytes.Equal(certificate.RawIssuer, certificate.RawSubject)
		for _, list := range lists {
			if !bytes.Equal(list.RawIssuer, certificate.RawIssuer) {
				continue
			}
			covered = covered || list.NextUpdate.IsZero() || list.NextUpdate.After(time.Now())
			if slices.ContainsFunc(list.RevokedCertificateEntries, func(entry x509.RevocationListEntry) bool {
				return entry.SerialNumber.Cmp(certificate.SerialNumber) == 0
			}) {
				return fmt.Errorf("the certificate of %s has been revoked", certificate.Subject)
			}
		}
		if verified && !covered {
			return fmt.Errorf("sslcrl has no revocation list from %s, or it has expired", certificate.Issuer)
		}
	}
	return nil
}
