package text

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/kindred/kindred/schemas"
)

// BenchmarkRead reports the time for a row on one worker.
func BenchmarkRead(b *testing.B) {
	const rows = 200_000
	random := rand.New(rand.NewPCG(1, 2))
	small := func() string { return fmt.Sprint(random.IntN(2_000_000)) }
	large := func() string { return fmt.Sprint(random.Int64()) }
	name := func() string { return fmt.Sprintf("user_%016x", random.Uint64()) }
	uuid := func() string {
		hex := fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64())
		return strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")
	}
	seconds := func(t time.Time) string { return fmt.Sprint(t.Unix()) }
	spelled := func(layout string) func(time.Time) string {
		return func(t time.Time) string { return t.Format(layout) }
	}
	oslo, err := time.LoadLocation("Europe/Oslo")
	must(b, err)

	const commas = "%s,%s,%s\n"
	for _, c := range []struct {
		name, format, settings string
		id                     func() string
		time                   func(time.Time) string
		pack                   func(testing.TB, string) string
	}{
		{"small ids", commas, "", small, seconds, nil},
		{"skipped times", commas, "skip_times", small, seconds, nil},
		{"19 digits", commas, "", large, seconds, nil},
		{"text ids", commas, "", name, seconds, nil},
		{"UUIDs", commas, "", uuid, seconds, nil},
		{"quoted", "%q,%q,%q\n", "", small, seconds, nil},
		{"quoted text", "%q,%q,%s\n", "", name, seconds, nil},
		{"quoted commas", "%s,%s,%s,\"a, \"\"b\"\"\"\n", "", small, seconds, nil},
		{"CRLF", "%s,%s,%s\r\n", "", small, seconds, nil},
		{"blanks", "%s %s %s\n", "", small, seconds, nil},
		{"padded", "%s, %s, %s\n", "", small, seconds, nil},
		{"floats", "%s.0,%s.0,%s.25\n", "", small, seconds, nil},
		{"ISO dates", commas, "", small, spelled(time.RFC3339), nil},
		{"Postgres dates", commas, "", small, spelled("2006-01-02 15:04:05.000000-07"), nil},
		{"local dates", commas, "", small, spelled(time.DateTime), nil},
		{"formatted dates", commas, "time_format=%d/%m/%Y-%H:%M", small, spelled("02/01/2006-15:04"), nil},
		{"gzip", commas, "", small, seconds, gzipped},
		{"zstd", commas, "", small, seconds, zstded},
	} {
		b.Run(c.name, func(b *testing.B) {
			var text strings.Builder
			for row := range rows {
				fmt.Fprintf(&text, c.format, c.id(), c.id(), c.time(time.Unix(1_600_000_000+60*int64(row), 0).UTC()))
			}
			content := text.String()
			if c.pack != nil {
				content = c.pack(b, content)
			}
			request := requestFor(writeFile(b, "edges", content), "time=3 "+c.settings)
			request.Times.Zone = oslo
			for b.Loop() {
				s, err := open(b.Context(), request, nil, pace{workers: 1, chunkSize: defaultPace().chunkSize})
				must(b, err)
				must(b, s.Read(b.Context(), func(int, *schemas.Batch) error { return nil }))
				must(b, s.Close())
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}

func BenchmarkSmallFile(b *testing.B) {
	request := requestFor(writeFile(b, "edges.csv", "src,dst\n"+chain(0, 1000)), "")
	for b.Loop() {
		s, err := open(b.Context(), request, nil, defaultPace())
		must(b, err)
		must(b, s.Read(b.Context(), func(int, *schemas.Batch) error { return nil }))
		must(b, s.Close())
	}
}
