package spark

import (
	"errors"
	"reflect"
	"testing"

	"google.golang.org/grpc/metadata"
)

func TestParseAddress(t *testing.T) {
	for url, want := range map[string]address{
		"sc://spark":                      {server: "spark:15002", user: "kindred", headers: metadata.MD{}},
		"sc://[::1]:7/":                   {server: "[::1]:7", user: "kindred", headers: metadata.MD{}},
		"sc://spark/;use_ssl=true;":       {server: "spark:15002", user: "kindred", encrypted: true, headers: metadata.MD{}},
		"sc://spark/;user_id=a%40b;x-y=z": {server: "spark:15002", user: "a@b", headers: metadata.Pairs("x-y", "z")},
		"sc://spark:443/;token=a+/b==": {
			server: "spark:443", user: "kindred", token: "a+/b==", encrypted: true, headers: metadata.Pairs("authorization", "Bearer a+/b=="),
		},
	} {
		if got, err := parseAddress(url); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v and %v, want %+v", url, got, err, want)
		}
	}
	for _, url := range []string{
		"sc://", "http://spark", "sc://spark:port", "sc://me:secret@spark", "sc://spark;token=secret", "sc://spark/?token=secret",
		"sc://spark/token=secret", "sc://spark/;secret", "sc://spark/;use_ssl=maybe",
	} {
		if _, err := parseAddress(url); !errors.Is(err, ErrAddress) {
			t.Errorf("%s: got %v", url, err)
		}
	}
}
