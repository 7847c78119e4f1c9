package text

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/kindred/kindred/connectors/markup"
)

// foreignFormats are files that get mistaken for tables, by how they start.
var foreignFormats = []struct {
	starts []string
	advice string
}{
	{[]string{zipMagic}, "a zip archive or .xlsx workbook, which cannot be read from a pipe or another archive"},
	{[]string{"\xd0\xcf\x11\xe0"}, "an .xls workbook; save the sheet as CSV UTF-8"},
	{[]string{"PAR1\x15"}, "Parquet, which must be a file of its own, not piped, compressed or among text files"},
	{[]string{"\xfd7zXZ", "7z\xbc\xaf", "Rar!\x1a", "\x04\x22\x4d\x18"}, "compressed, but not by gzip, zstd, bzip2 or zip; unpack it first"},
	{[]string{"SQLite format 3\x00"}, "an SQLite database; export the table as CSV"},
	{[]string{"%PDF-"}, "a PDF document"},
	{[]string{`{"`, `[{`, `[[`, `["`, "{\n", "[\n", "{\r", "[\r"}, "JSON; convert it to CSV or Parquet"},
	{[]string{"*Vertices", "*vertices", "*VERTICES", "*Network", "*network"}, "a Pajek file, which is not read; save the graph as GraphML, GML or CSV"},
	{[]string{"nodedef>", "*Nodes", "*node data", "*Node data", "DL n=", "dl n=", "DL N=", "dl N="}, "a graph in sections (GDF, NWB, VNA or DL), which is not read; save it as GraphML, GML or CSV"},
	{[]string{"┌", "╭"}, "a table that a console printed in a box; export it as CSV"},
	{[]string{"<?xml", "<!DOCTYPE", "<!doctype", "<html"}, "XML or a web page; convert it to CSV or Parquet"},
	{[]string{"version https://git-lfs"}, "a Git LFS pointer; fetch the file itself with git lfs pull"},
}

var (
	gexfStart   = regexp.MustCompile(`(?s)^\s*<(?:[?!].*<)?gexf[\s>]`)
	dimacsStart = regexp.MustCompile(`^(?:c(?:[ \t].*)?\r?\n)*p +[a-z]{2,} +\d+ +\d+\s`)
)

func refuseForeign(text []byte) error {
	if gexfStart.Match(text) {
		return errors.New("this is GEXF, which is not read; save the graph as GraphML, GML or CSV")
	}
	if format := markup.Detect("", text); format != "" {
		return fmt.Errorf("this is a .%s file, which must be read alone, on the local engine, and with no other format set", format)
	}
	for _, format := range foreignFormats {
		if slices.ContainsFunc(format.starts, func(start string) bool { return bytes.HasPrefix(text, []byte(start)) }) {
			return fmt.Errorf("this is %s", format.advice)
		}
	}
	const tarMagicAt, binaryWithin = 257, 512
	if len(text) > tarMagicAt && text[tarMagicAt-1] == 0 && bytes.HasPrefix(text[tarMagicAt:], []byte("ustar")) {
		return errors.New("this is a tar archive; unpack it first")
	}
	if bytes.IndexByte(text[:min(len(text), binaryWithin)], 0) >= 0 {
		return errors.New("this is not text: it holds NUL bytes, as a binary file does, or UTF-16 without a byte-order mark; save it as UTF-8")
	}
	return nil
}

// refuseDIMACS takes the text below the comments, since those can be set to hide its first lines.
func refuseDIMACS(body []byte) error {
	if !dimacsStart.Match(body) {
		return nil
	}
	return errors.New("this is DIMACS; set edges.comment to cp and, if a letter starts each edge, edges.source to 2 and edges.target to 3")
}
