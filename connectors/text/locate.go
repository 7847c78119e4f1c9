package text

import (
	"context"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
)

// locate narrows a listing to the files to read. A zip archive stands for one member.
func locate(ctx context.Context, of string, listing location.Listing) (files []location.File, err error) {
	files = slices.Clone(listing.Files)
	if listing.IsFolder {
		if data := dataFiles(files, of); len(data) > 0 {
			files = data
		}
	}
	for i, file := range files {
		// Looking into each of a thousand objects would take a request apiece.
		mayBeZip := len(files) == 1 || !location.IsRemote(file.Path) || strings.EqualFold(filepath.Ext(file.Path), ".zip")
		if mayBeZip && file.Member == "" && file.StartsWith(ctx, zipMagic) {
			if files[i], err = chooseMember(ctx, file, of); err != nil {
				return nil, err
			}
		}
	}
	return files, location.RefuseCopies(ctx, files, func(file location.File) bool { return hasRows(ctx, file) })
}

// hasRows reports whether a file has more lines than a header and a row or two,
// which parts may share by chance.
func hasRows(ctx context.Context, file location.File) bool {
	s, err := openStream(ctx, file, nil)
	if err != nil {
		return false
	}
	defer s.close()
	head, _ := io.ReadAll(io.LimitReader(s, readSize)) // Reading it in earnest reports any error.
	return countLines(head) > 3
}

var (
	documentName = regexp.MustCompile(`(?i)^(readme|licen[cs]e|citation)(\.|$)|\.(html?|md|pdf)$`)
	compressed   = regexp.MustCompile(`(?i)\.(gz|zst|zstd|bz2)$`)
	// The extensions that NetworkRepository gives a graph's files.
	edgeExtensions  = []string{".edges", ".mtx"}
	labelExtensions = []string{".node_labels", ".types"}
)

func trimCompression(path string) string { return compressed.ReplaceAllString(path, "") }

// splitExtension looks past a compression's extension.
func splitExtension(path string) (stem, extension string) {
	path = trimCompression(path)
	extension = filepath.Ext(path)
	return strings.TrimSuffix(path, extension), strings.ToLower(extension)
}

// dataFiles narrows a folder or archive to the files that can hold edges, or
// nodes: those that are named as such, or else all but its documents.
func dataFiles(files []location.File, of string) []location.File {
	extensions := edgeExtensions
	if of == connectors.OfNodes {
		extensions = labelExtensions
	}
	var named, others []location.File
	for _, file := range files {
		name := filepath.Base(file.Path)
		_, extension := splitExtension(name)
		isKonect := of == connectors.OfEdges && strings.HasPrefix(name, "out.") &&
			hasPath(files, strings.TrimSuffix(file.Path, name)+"meta."+strings.TrimPrefix(name, "out."))
		if slices.Contains(extensions, extension) || isKonect {
			named = append(named, file)
		} else if !documentName.MatchString(name) {
			others = append(others, file)
		}
	}
	if len(named) > 0 {
		return named
	}
	return others
}

func hasPath(files []location.File, path string) bool {
	return slices.ContainsFunc(files, func(file location.File) bool { return file.Path == path })
}

// findCompanion returns the label file beside an edge file, or nil.
func findCompanion(ctx context.Context, file location.File) (*config.Source, error) {
	stem, extension := splitExtension(file.Path)
	if !slices.Contains(edgeExtensions, extension) {
		return nil, nil
	}
	exists := func(path string) bool {
		labels, err := location.Stat(ctx, path)
		return err == nil && labels.Size > 0
	}
	if file.Member != "" {
		members, err := zipMembers(ctx, file)
		if err != nil {
			return nil, err
		}
		exists = func(path string) bool { return hasPath(members, path) }
	}
	for _, labels := range labelExtensions {
		for _, compression := range []string{"", ".gz", ".zst", ".bz2"} {
			if candidate := stem + labels + compression; exists(candidate) {
				return &config.Source{From: candidate}, nil
			}
		}
	}
	return nil, nil
}
