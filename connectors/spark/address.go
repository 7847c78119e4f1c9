package spark

import (
	"cmp"
	"errors"
	"math"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
)

// ErrAddress is the error for a URL that cannot be read. It quotes no part of
// the URL, any of which may be a token.
var ErrAddress = errors.New("engine must look like sc://host:15002, or sc://host:443/;use_ssl=true;token=${TOKEN};user_id=name")

// address is a Spark Connect connection string, taken apart.
type address struct {
	server, user, token string
	encrypted           bool
	headers             metadata.MD
}

func parseAddress(text string) (address, error) {
	server, parameters, _ := strings.Cut(text, "/;")
	parsed, err := url.Parse(strings.TrimSuffix(server, "/"))
	if err != nil || parsed.Scheme != "sc" || parsed.Hostname() == "" || parsed.User != nil ||
		parsed.Path+parsed.RawQuery+parsed.Fragment != "" || strings.ContainsAny(parsed.Host, ";=") {
		return address{}, ErrAddress
	}
	found := address{server: net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "15002")), user: "kindred", headers: metadata.MD{}}
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		name, escaped, paired := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(escaped)
		if !paired || err != nil {
			return address{}, ErrAddress
		}
		switch name {
		case "token":
			found.token = value
			found.headers.Set("authorization", "Bearer "+value)
		case "user_id":
			found.user = value
		case "use_ssl":
			if found.encrypted, err = strconv.ParseBool(value); err != nil {
				return address{}, ErrAddress
			}
		default:
			found.headers.Append(name, value)
		}
	}
	found.encrypted = found.encrypted || found.token != ""
	return found, nil
}

func (a address) dial() (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if a.encrypted {
		transport = credentials.NewTLS(nil)
	}
	return grpc.NewClient("passthrough:///"+a.server,
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		// Notices a machine that went silent. gRPC servers refuse more frequent pings.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 5 * time.Minute, Timeout: time.Minute}))
}
