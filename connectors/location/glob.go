package location

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

const wildcards = "*?["

// glob has a pattern for each level below a folder. What it matches is taken in
// depth, so an empty one takes the whole folder.
type glob []string

// splitGlob returns the text before the first wildcard, and the glob from the last
// folder in that text on.
func splitGlob(location string) (fixed string, g glob, err error) {
	fixed = location[:strings.IndexAny(location, wildcards+`\`)]
	// Shells negate a set with "!", which path.Match takes for a member.
	patterns := strings.ReplaceAll(location[strings.LastIndexByte(fixed, '/')+1:], "[!", "[^")
	if _, err := path.Match(patterns, ""); err != nil {
		return "", nil, fmt.Errorf("%s: %w", location, err)
	}
	return fixed, strings.FieldsFunc(patterns, func(r rune) bool { return r == '/' }), nil
}

// takes reports whether the glob takes the file whose path has these names or, for a
// folder, may take one within. A hidden name needs a hidden pattern.
func (g glob) takes(names []string, isFolder bool) bool {
	switch {
	case len(g) == 0:
		return !slices.ContainsFunc(names, IsHidden)
	case len(names) == 0:
		return isFolder
	case g[0] == "**":
		return g[1:].takes(names, isFolder) || !IsHidden(names[0]) && g.takes(names[1:], isFolder)
	}
	matches, _ := path.Match(g[0], names[0])
	return matches && (!IsHidden(names[0]) || IsHidden(g[0])) && g[1:].takes(names[1:], isFolder)
}
