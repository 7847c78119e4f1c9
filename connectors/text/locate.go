package text

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
)

// locate lists the files of a request. A zip archive stands for one member.
func locate(request *connectors.Request) ([]string, error) {
	if request.From == standardInput {
		return []string{standardInput}, nil
	}
	paths, err := connectors.Files(request.From)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(request.From); err == nil && info.IsDir() {
		if data := dataFiles(paths, request.Of); len(data) > 0 {
			paths = data
		}
	}
	for i, path := range paths {
		if isZip(path) {
			if paths[i], err = chooseMember(path, request.Of); err != nil {
				return nil, err
			}
		}
	}
	return paths, nil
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
func dataFiles(paths []string, of string) []string {
	extensions := edgeExtensions
	if of == connectors.OfNodes {
		extensions = labelExtensions
	}
	var named, others []string
	for _, path := range paths {
		name := filepath.Base(path)
		_, extension := splitExtension(name)
		isKonect := of == connectors.OfEdges && strings.HasPrefix(name, "out.") &&
			slices.Contains(paths, strings.TrimSuffix(path, name)+"meta."+strings.TrimPrefix(name, "out."))
		if slices.Contains(extensions, extension) || isKonect {
			named = append(named, path)
		} else if !documentName.MatchString(name) {
			others = append(others, path)
		}
	}
	if len(named) > 0 {
		return named
	}
	return others
}

// findCompanion returns the label file beside an edge file, or nil.
func findCompanion(path string) (*config.Source, error) {
	stem, extension := splitExtension(path)
	if !slices.Contains(edgeExtensions, extension) {
		return nil, nil
	}
	exists := func(path string) bool { return storedSize(path) > 0 }
	if archive, _, ok := connectors.SplitArchive(path); ok {
		members, err := zipMembers(archive)
		if err != nil {
			return nil, err
		}
		exists = func(path string) bool { return slices.Contains(members, path) }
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
