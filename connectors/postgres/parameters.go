package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// clientParameter is one of libpq's that pgx would send to the server, or whose
// variable it would ignore.
type clientParameter struct {
	variable string
	// allowed lists the values that Kindred honours; nil means any.
	allowed []string
}

var (
	refused     = []string{}
	tlsVersions = map[string]uint16{"TLSv1": tls.VersionTLS10, "TLSv1.1": tls.VersionTLS11, "TLSv1.2": tls.VersionTLS12, "TLSv1.3": tls.VersionTLS13}

	clientParameters = map[string]clientParameter{
		"hostaddr":                  {"PGHOSTADDR", nil},
		"load_balance_hosts":        {"PGLOADBALANCEHOSTS", []string{"disable", "random"}},
		"fallback_application_name": {},
		"keepalives":                {"", []string{"0", "1"}},
		"keepalives_idle":           {},
		"keepalives_interval":       {},
		"keepalives_count":          {},
		"sslcrl":                    {"PGSSLCRL", nil},
		"sslcrldir":                 {"PGSSLCRLDIR", nil},
		"ssl_min_protocol_version":  {"PGSSLMINPROTOCOLVERSION", slices.Sorted(maps.Keys(tlsVersions))},
		"ssl_max_protocol_version":  {"PGSSLMAXPROTOCOLVERSION", slices.Sorted(maps.Keys(tlsVersions))},
		"sslcompression":            {"", []string{"0"}},
		"requiressl":                {"PGREQUIRESSL", []string{"0"}},
		"gssencmode":                {"PGGSSENCMODE", []string{"disable", "prefer"}},
		"gssdelegation":             {"", []string{"0"}},
		"requirepeer":               {"PGREQUIREPEER", refused},
		"gsslib":                    {"", refused},
		"replication":               {"", refused},
		"sslkeylogfile":             {"", refused},
		"scram_client_key":          {"", refused},
		"scram_server_key":          {"", refused},
		"oauth_issuer":              {"", refused},
		"oauth_client_id":           {"", refused},
		"oauth_client_secret":       {"", refused},
		"oauth_scope":               {"", refused},
	}
)

// parameters holds the values of the clientParameters that are set.
type parameters map[string]string

// takeParameters keeps them from the server, and refuses by name those that it cannot honour.
func takeParameters(settings *pgconn.Config) (parameters, error) {
	given := parameters{}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(clientParameters)) {
		parameter := clientParameters[name]
		value, inURL := settings.RuntimeParams[name]
		delete(settings.RuntimeParams, name)
		subject := "the connection parameter " + name
		if !inURL {
			value, subject = os.Getenv(parameter.variable), "the variable "+parameter.variable
		}
		switch {
		case value == "" || parameter.allowed == nil || slices.Contains(parameter.allowed, value):
			given[name] = value
		case len(parameter.allowed) == 0:
			faults = append(faults, fmt.Errorf("%s is not supported; leave it out", subject))
		default:
			faults = append(faults, fmt.Errorf("%s is supported only as %s", subject, strings.Join(parameter.allowed, " or ")))
		}
	}
	return given, errors.Join(faults...)
}

func (p parameters) apply(settings *pgconn.Config) error {
	settings.RuntimeParams["application_name"] = cmp.Or(settings.RuntimeParams["application_name"], p["fallback_application_name"], "kindred")
	if err := errors.Join(p.applyKeepalives(settings), p.applyHostAddresses(settings), p.applyTLS(settings)); err != nil {
		return err
	}
	if p["load_balance_hosts"] == "random" {
		shuffleServers(settings)
	}
	return nil
}

func (p parameters) applyKeepalives(settings *pgconn.Config) error {
	var numbers [3]int
	for i, name := range []string{"keepalives_idle", "keepalives_interval", "keepalives_count"} {
		var err error
		if numbers[i], err = strconv.Atoi(cmp.Or(p[name], "0")); err != nil {
			return fmt.Errorf("the connection parameter %s must be a whole number", name)
		}
	}
	dialer := net.Dialer{Timeout: settings.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable: p["keepalives"] != "0", Idle: time.Duration(numbers[0]) * time.Second, Interval: time.Duration(numbers[1]) * time.Second, Count: numbers[2],
	}}
	settings.DialFunc = dialer.DialContext
	return nil
}

// applyHostAddresses takes the place of DNS. The hosts' names are still those that certificates must bear.
func (p parameters) applyHostAddresses(settings *pgconn.Config) error {
	if p["hostaddr"] == "" {
		return nil
	}
	servers, given := routesByServer(settings), strings.Split(p["hostaddr"], ",")
	if len(servers) != len(given) {
		return errors.New("hostaddr needs one address for each host, and the hosts must differ")
	}
	addresses := map[string][]string{}
	for i, routes := range servers {
		if host := routes[0].Host; net.ParseIP(given[i]) != nil {
			addresses[host] = append(addresses[host], given[i])
		} else if given[i] != "" {
			return errors.New("hostaddr must hold IP addresses; names go in host")
		}
	}
	lookUp := settings.LookupFunc
	settings.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		if known := addresses[host]; known != nil {
			return known, nil
		}
		return lookUp(ctx, host)
	}
	return nil
}

// routesByServer lists the ways that pgx tries: for each server, with TLS or without or both.
func routesByServer(settings *pgconn.Config) (servers [][]*pgconn.FallbackConfig) {
	servers = append(servers, []*pgconn.FallbackConfig{{Host: settings.Host, Port: settings.Port, TLSConfig: settings.TLSConfig}})
	for _, route := range settings.Fallbacks {
		if last := &servers[len(servers)-1]; (*last)[0].Host == route.Host && (*last)[0].Port == route.Port {
			*last = append(*last, route)
		} else {
			servers = append(servers, []*pgconn.FallbackConfig{route})
		}
	}
	return servers
}

func shuffleServers(settings *pgconn.Config) {
	servers := routesByServer(settings)
	rand.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
	routes := slices.Concat(servers...)
	settings.Host, settings.Port, settings.TLSConfig, settings.Fallbacks = routes[0].Host, routes[0].Port, routes[0].TLSConfig, routes[1:]
}

// Servers lists the host and port of each server that a connection may reach.
func Servers(settings *pgconn.Config) (addresses []string) {
	for _, routes := range routesByServer(settings) {
		addresses = append(addresses, net.JoinHostPort(routes[0].Host, strconv.Itoa(int(routes[0].Port))))
	}
	return addresses
}
