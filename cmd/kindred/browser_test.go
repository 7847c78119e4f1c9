package main

import (
	"bytes"
	"fmt"
	"html/template"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheReportFitsAPhoneAndADesk lays reports out in Chromium, with every part unfolded.
func TestTheReportFitsAPhoneAndADesk(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("KINDRED_TEST_NO_SKIP") == "" {
		t.Skip(err)
	}
	must(t, err)
	folder := t.TempDir()
	store := "results.to=" + filepath.Join(folder, "k.db")
	var reports []string
	for _, arguments := range [][]string{
		{"-c", "../../examples/quickstart.yaml", "--as-of", "2024-05-31", "--publish"},
		{"--edges", writeAwkwardGraph(t, folder), "--set", "edges.weight=weight", "--set", "edges.directed=true"},
	} {
		mustRun(t, append([]string{"run", "--set", store}, arguments...)...)
		reports = append(reports, mustRun(t, "report", "-o", "-", "--set", store))
	}
	var page bytes.Buffer
	must(t, template.Must(template.ParseFiles("testdata/layout.html")).Execute(&page, reports))
	path := filepath.Join(folder, "layout.html")
	must(t, os.WriteFile(path, page.Bytes(), 0o600))

	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--hide-scrollbars", "--user-data-dir=" + filepath.Join(folder, "profile"), "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), chromium, flags...).Output()
	must(t, err)
	verdict := regexp.MustCompile(`(?s)<pre id="verdict">(.*?)</pre>`).FindSubmatch(dom)
	if verdict == nil || !regexp.MustCompile(`^(\d{2,} rows fit\n){4}$`).Match(verdict[1]) {
		t.Errorf("the browser found:\n%s", verdict)
	}
}

// writeAwkwardGraph has 30 groups with long names, and counts in the hundreds of millions.
func writeAwkwardGraph(t *testing.T, folder string) (path string) {
	name := func(node int) string {
		return fmt.Sprint([]string{"United Kingdom of Great Britain and Northern Ireland ", "مصر ", strings.Repeat("W", 60)}[node%3], node%30)
	}
	var rows strings.Builder
	rows.WriteString("src,dst,source_group,target_group,weight,ts\n")
	for i := range 1500 {
		source := i * 7 % 600
		target := (source + 30*(1+i%17) + i%5/3*(1+i%2)) % 600
		fmt.Fprintf(&rows, "%d,%d,%s,%s,250000,2024-01-%02d\n", source, target, name(source), name(target), 1+i/50)
	}
	path = filepath.Join(folder, "awkward.csv")
	must(t, os.WriteFile(path, []byte(rows.String()), 0o600))
	return path
}
