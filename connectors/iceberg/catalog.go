package iceberg

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/kindred/kindred/config/secrets"
)

const (
	catalogAttempts = 3
	catalogPatience = 2 * time.Minute
)

// catalog is an Iceberg REST catalog.
type catalog struct {
	// root is the address up to /v1, and parameters are the rest.
	root       string
	parameters url.Values
	token      string
}

// askCatalog loads the metadata of NAMESPACE.TABLE.
func askCatalog(ctx context.Context, address, table string) (*metadata, error) {
	ctx, cancel := context.WithTimeout(ctx, catalogPatience)
	defer cancel()
	dot := strings.LastIndexByte(table, '.')
	if dot < 0 {
		return nil, errors.New("name a catalog's table as NAMESPACE.TABLE")
	}
	root, query, _ := strings.Cut(address, "?")
	c := catalog{root: strings.TrimSuffix(strings.TrimSuffix(root, "/"), "/v1") + "/v1"}
	var err error
	if c.parameters, err = url.ParseQuery(query); err != nil {
		return nil, err
	}
	if err := c.logIn(ctx); err != nil {
		return nil, err
	}
	var settings struct{ Defaults, Overrides struct{ Prefix string } }
	if err := c.get(ctx, "config?"+url.Values{"warehouse": c.parameters["warehouse"]}.Encode(), &settings); err != nil {
		return nil, err
	}
	// The levels of a namespace are joined by the unit separator.
	namespace := url.PathEscape(strings.ReplaceAll(table[:dot], ".", "\x1f"))
	route := cmp.Or(settings.Overrides.Prefix, settings.Defaults.Prefix) + "/namespaces/" + namespace + "/tables/" + url.PathEscape(table[dot+1:])
	var loaded struct {
		Metadata metadata
		Config   struct {
			Planning string `json:"scan-planning-mode"`
		}
	}
	if err := c.get(ctx, strings.TrimPrefix(route, "/"), &loaded); err != nil {
		return nil, err
	}
	if loaded.Config.Planning == "server" {
		return nil, errors.New("the catalog requires server-side scan planning, which is not supported")
	}
	return &loaded.Metadata, nil
}

// logIn takes a token from the environment, or trades OAuth client credentials for one.
func (c *catalog) logIn(ctx context.Context) error {
	id, secret, _ := strings.Cut(os.Getenv("ICEBERG_CREDENTIAL"), ":")
	if c.token = os.Getenv("ICEBERG_TOKEN"); c.token != "" || id == "" {
		return nil
	}
	if secret == "" {
		id, secret = "", id
	}
	secrets.Add(secret)
	token, err := (&clientcredentials.Config{
		ClientID: id, ClientSecret: secret, AuthStyle: oauth2.AuthStyleInParams,
		TokenURL: cmp.Or(c.parameters.Get("oauth2-server-uri"), c.root+"/oauth/tokens"),
		Scopes:   []string{cmp.Or(c.parameters.Get("scope"), "catalog")},
	}).Token(ctx)
	if err != nil {
		return fmt.Errorf("logging in with ICEBERG_CREDENTIAL: %w", err)
	}
	c.token = token.AccessToken
	secrets.Add(c.token)
	return nil
}

// get decodes an answer into what a pointer leads to, and retries passing failures.
func (c *catalog) get(ctx context.Context, route string, into any) error {
	for attempt := 1; ; attempt++ {
		status, body, err := c.fetch(ctx, route)
		if isPassing := err != nil || status >= 500 || status == http.StatusTooManyRequests; isPassing && attempt < catalogAttempts {
			select {
			case <-time.After(time.Duration(attempt) * 500 * time.Millisecond):
			case <-ctx.Done():
			}
			continue
		}
		switch {
		case err != nil:
			return err
		case status == http.StatusUnauthorized:
			return errors.New("the catalog wants a login; set or check ICEBERG_TOKEN or ICEBERG_CREDENTIAL")
		case status != http.StatusOK:
			var refusal struct{ Error struct{ Message string } }
			_ = json.Unmarshal(body, &refusal) // The status says enough without it.
			return fmt.Errorf("the catalog answered %d to %s/%s: %.300s", status, c.root, route, cmp.Or(refusal.Error.Message, http.StatusText(status)))
		}
		if err := json.Unmarshal(body, into); err != nil {
			return fmt.Errorf("%s does not answer as an Iceberg REST catalog: %w", c.root, err)
		}
		return nil
	}
}

func (c *catalog) fetch(ctx context.Context, route string) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.root+"/"+route, nil)
	if err != nil {
		return 0, nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	body, err = io.ReadAll(io.LimitReader(response.Body, maxMetadata))
	return response.StatusCode, body, errors.Join(err, response.Body.Close())
}
