package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
)

// openPostgres makes a view whose parts all read the snapshot that this process holds.
func (e *Engine) openPostgres(ctx context.Context, t *table) error {
	of := t.request.Of
	settings, err := postgres.ConnConfig(t.request.From)
	if err != nil {
		return fmt.Errorf("%s.from: %w", of, err)
	}
	options, err := connectionOptions(t.request.From, settings)
	if err != nil {
		return reduce.SettingsErrorf("the Spark engine cannot honour %s.from: %w", of, err)
	}
	if settings.Password != "" {
		t.password, options = settings.Password, append(options, "password "+spark.Secret)
	}
	split, err := e.snapshots.Split(ctx, t.request)
	if err != nil {
		return err
	}
	t.Info = split.Info
	t.Report.Format += fmt.Sprintf(" in %d parts, on Spark", split.Parts)
	// The query has only the columns that are decoded, in the order of their roles.
	t.Layout = slices.Clone(split.Info.Layout)
	for column, role := range t.request.Decoded(t.Layout) {
		t.Layout[role] = column
	}
	parts := strconv.Itoa(split.Parts)
	err = e.load(ctx, t, "jdbc", append(options,
		option("dbtable", "("+split.Query+") as split"), option("sessionInitStatement", split.Begin), option("currentSchema", split.SearchPath),
		"partitionColumn 'part'", "lowerBound '0'", option("upperBound", parts), option("numPartitions", parts),
		// With a fetch size the driver streams the rows, within one transaction.
		"fetchsize '10000'", "preferTimestampNTZ 'true'")...)
	if err != nil && strings.Contains(err.Error(), driver) {
		return fmt.Errorf("%s: the cluster needs the Postgres JDBC driver on its class path: %w", t.Report.Name, err)
	}
	return t.explain(err)
}

const driver = "org.postgresql.Driver"

// connectionOptions says in JDBC's terms how to reach the same server, as safely.
func connectionOptions(from string, settings *pgx.ConnConfig) ([]string, error) {
	_, query, _ := strings.Cut(from, "?")
	parameters, _ := url.ParseQuery(query) // ConnConfig has accepted it.
	encrypted, plain := settings.TLSConfig != nil, settings.TLSConfig == nil
	for _, other := range settings.Fallbacks {
		if other.Host != settings.Host || other.Port != settings.Port {
			return nil, fmt.Errorf("it lists several hosts, but a snapshot is on one server; name that one, such as %s", settings.Host)
		}
		encrypted, plain = encrypted || other.TLSConfig != nil, plain || other.TLSConfig == nil
	}
	mode := "verify-full"
	switch tls := settings.TLSConfig; {
	case strings.HasPrefix(settings.Host, "/"):
		return nil, fmt.Errorf("the cluster cannot use the socket in %s; name a host that it can reach", settings.Host)
	case !encrypted:
		mode = "disable"
	case plain:
		mode = "prefer"
	case tls.VerifyPeerCertificate != nil:
		mode = "verify-ca"
	case tls.InsecureSkipVerify:
		mode = "require"
	}
	switch tls := settings.TLSConfig; {
	case tls != nil && len(tls.Certificates) > 0:
		return nil, fmt.Errorf("the cluster cannot use the client certificate (sslcert) of %s; give a password", settings.User)
	case tls != nil && (tls.VerifyConnection != nil || tls.MinVersion+tls.MaxVersion != 0):
		return nil, errors.New("the cluster's driver has no sslcrl, sslcrldir, ssl_min_protocol_version or ssl_max_protocol_version; leave them out")
	case settings.ChannelBinding == "require" || settings.RequireAuth != "":
		return nil, errors.New("the cluster's driver may ignore channel_binding=require and require_auth; use sslmode=verify-full in their place")
	case cmp.Or(parameters.Get("hostaddr"), os.Getenv("PGHOSTADDR")) != "":
		return nil, errors.New("the cluster's driver has no hostaddr; give the address as the host")
	}
	address := net.JoinHostPort(settings.Host, strconv.Itoa(int(settings.Port)))
	options := []string{
		option("driver", driver), option("url", "jdbc:postgresql://"+address+"/"+url.QueryEscape(cmp.Or(settings.Database, settings.User))),
		option("user", settings.User), option("sslmode", mode), option("ApplicationName", settings.RuntimeParams["application_name"]),
	}
	switch roots := cmp.Or(parameters.Get("sslrootcert"), os.Getenv("PGSSLROOTCERT")); {
	case roots == "system":
		options = append(options, "sslfactory 'org.postgresql.ssl.DefaultJavaSSLFactory'")
	case roots != "":
		options = append(options, option("sslrootcert", roots))
	}
	return append(options, option("`options`", serverOptions(settings.RuntimeParams))), nil
}

var optionBreak = regexp.MustCompile(`[\s\\]`)

// serverOptions spells the URL's server settings, such as role, as a command line.
func serverOptions(parameters map[string]string) string {
	words := []string{parameters["options"]}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if !slices.Contains([]string{"options", "application_name", "client_encoding"}, name) {
			words = append(words, "-c", optionBreak.ReplaceAllString(name+"="+parameters[name], `\$0`))
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
