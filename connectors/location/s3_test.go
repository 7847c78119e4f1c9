package location

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/connectors/location/s3test"
)

func TestS3(t *testing.T) {
	server := s3test.Start(t)
	for name, test := range map[string]func(*testing.T, *s3test.Server){
		"listing": testS3Listing, "paging": testS3Paging, "changes": testS3Changes, "failures": testS3Failures, "writing": testS3Writing,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func testS3Listing(t *testing.T, server *s3test.Server) {
	for _, key := range []string{"d/1/a.csv", "d/2/b c+%.csv", "d/_SUCCESS", "d/_temporary/c.csv", "d2/x.csv", "odd [1]/e.zip"} {
		server.Put(t, key, []byte("x"))
	}
	for location, want := range map[string]string{
		"d": "d/1/a.csv,d/2/b c+%.csv", "d/": "d/1/a.csv,d/2/b c+%.csv", "d/*": "d/1/a.csv,d/2/b c+%.csv", "d*/*.csv": "d2/x.csv",
		"d/*/a.csv": "d/1/a.csv", "d/_temporary/*": "d/_temporary/c.csv", "d/_SUCCESS": "d/_SUCCESS",
		"**/[ax].csv": "d/1/a.csv,d2/x.csv", "d/[!2]": "d/1/a.csv",
		"odd [1]": "odd [1]/e.zip", "odd [1]/e.zip/in": "odd [1]/e.zip/in",
	} {
		if got, err := listed(t, "s3://lake/"+location); err != nil || strings.ReplaceAll(got, "s3://lake/", "") != want {
			t.Errorf("%s: got %q, %v; want %s", location, got, err, want)
		}
	}
	for location, want := range map[string]string{
		"s3://lake/d/none.csv": "does not exist", "s3://lake/d/*.tsv": "no files", "s3://pond/d": `no bucket "pond"`, "s3://id:key@lake/d": "AWS_ACCESS_KEY_ID",
	} {
		if _, err := listed(t, location); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	if _, err := listed(t, "s3://lake/d"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a wrong key: %v", err)
	}
}

func testS3Paging(t *testing.T, server *s3test.Server) {
	const objects = 1010
	var puts errgroup.Group
	puts.SetLimit(8)
	for i := range objects {
		puts.Go(func() error { server.Put(t, fmt.Sprint("many/", i), nil); return nil })
	}
	_ = puts.Wait()
	if listing, err := List(t.Context(), "s3://lake/many"); err != nil || len(listing.Files) != objects {
		t.Errorf("listed %d of %d objects: %v", len(listing.Files), objects, err)
	}

	var removed atomic.Pointer[regexp.Regexp]
	server.Disturb(t, func(answer *http.Response) {
		if query := answer.Request.URL.Query(); query.Has("list-type") && !query.Has("continuation-token") {
			page, _ := io.ReadAll(answer.Body)
			answer.Body = io.NopCloser(bytes.NewReader(removed.Load().ReplaceAllFunc(page, func(part []byte) []byte { return bytes.Repeat([]byte(" "), len(part)) })))
		}
	})
	removed.Store(regexp.MustCompile(`<Contents>.*</Contents>`))
	if found, err := IsFolder(t.Context(), "s3://lake/many"); !found {
		t.Errorf("an empty first page hid the folder: %v", err)
	}
	removed.Store(regexp.MustCompile(`<NextContinuationToken>.*</NextContinuationToken>`))
	if _, err := List(t.Context(), "s3://lake/many"); !strings.Contains(fmt.Sprint(err), "cut the list short") {
		t.Errorf("a first page that leads nowhere: %v", err)
	}
}

func stat(t *testing.T, path string) File {
	t.Helper()
	file, err := Stat(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// testChanges overwrites a file with one of its size, between two reads and within one.
func testChanges(t *testing.T, write func(data []byte) string) {
	version := func(digit string) []byte { return bytes.Repeat([]byte(digit), 2<<20) }
	file := stat(t, write(version("1")))
	stream, err := file.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close() //nolint:errcheck // only read
	write(version("2"))
	if _, err := io.ReadAll(stream); !errors.Is(err, ErrChanged) {
		t.Errorf("within a read: %v", err)
	}
	if _, err := file.Bytes(t.Context(), 5, 5); !errors.Is(err, ErrChanged) {
		t.Errorf("between reads: %v", err)
	}
}

func testS3Changes(t *testing.T, server *s3test.Server) {
	testChanges(t, func(data []byte) string { return server.Put(t, "changing", data) })
}

func testS3Failures(t *testing.T, server *s3test.Server) {
	var want []byte
	for i := range 20_000 {
		want = fmt.Append(want, i, ",")
	}
	file := stat(t, server.Put(t, "numbers", want))
	var answers, bodyLimit atomic.Int64
	server.Disturb(t, func(answer *http.Response) {
		if answers.Add(1) == 2 {
			answer.StatusCode = http.StatusServiceUnavailable
		}
		body := answer.Body
		answer.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(io.LimitReader(body, bodyLimit.Load()), iotest.ErrReader(io.ErrUnexpectedEOF)), body}
		if bodyLimit.Load() >= answer.ContentLength {
			answer.Body = body
		}
	})
	bodyLimit.Store(40_000)
	if got, err := file.Bytes(t.Context(), 7, file.Size-7); err != nil || !bytes.Equal(got, want[7:]) || answers.Load() < 4 {
		t.Errorf("passing failures: %d bytes in %d answers, %v", len(got), answers.Load(), err)
	}
	bodyLimit.Store(0)
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	if _, err := file.Bytes(t.Context(), 0, file.Size); !errors.As(err, new(ReadError)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a lasting failure: %v", err)
	}
}

func testS3Writing(t *testing.T, _ *s3test.Server) {
	const path = "s3://lake/out/a.csv"
	pending, err := Create(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(pending, "a,b")
	if _, early := Stat(t.Context(), path); !errors.Is(early, fs.ErrNotExist) {
		t.Errorf("before the commit: %v", early)
	}
	if err := errors.Join(err, pending.Commit(), pending.Cleanup()); err != nil || !stat(t, path).StartsWith(t.Context(), "a,b") {
		t.Errorf("after the commit: %v", err)
	}
	err = Remove(t.Context(), path)
	if _, late := Stat(t.Context(), path); err != nil || !errors.Is(late, fs.ErrNotExist) {
		t.Errorf("after the removal: %v, %v", err, late)
	}
}
