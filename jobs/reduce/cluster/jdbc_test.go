package cluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors/postgres"
)

func TestConnectionOptions(t *testing.T) {
	for from, want := range map[string]string{
		"postgres://me:hunter2@db:6432/my%20data":                  "url 'jdbc:postgresql://db:6432/my+data' user 'me' sslmode 'prefer'",
		"postgres://me@db/social?sslmode=disable":                  "sslmode 'disable'",
		"postgres://me@db/social?sslmode=require":                  "sslmode 'require'",
		"postgres://me@db/social?sslmode=verify-ca":                "sslmode 'verify-ca'",
		"postgres://me@db/social?sslmode=verify-full":              "sslmode 'verify-full'",
		"postgres://me@db/social?options=-c%20role%3Dstaff":        "`options` '-c role=staff'",
		"postgres://me@db/social?role=the%20staff":                 `'-c role=the\\ staff'`,
		"postgres://me@db/social?sslrootcert=system":               "sslmode 'verify-full' ApplicationName 'kindred' sslfactory",
		"postgres://me@db/social?channel_binding=require":          "channel_binding",
		"postgres://me@db/social?require_auth=scram-sha-256":       "require_auth",
		"postgres://me@db/social?ssl_min_protocol_version=TLSv1.3": "ssl_min_protocol_version",
		"postgres://me@db/social?hostaddr=127.0.0.1":               "hostaddr",
		"postgres://me:hunter2@db,standby/social":                  "several hosts",
		"postgres://me:hunter2@/social?host=/run":                  "socket",
	} {
		settings, err := postgres.ConnConfig(from)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(connectionOptions(from, settings)); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %s, want %s", from, got, want)
		}
	}
}
