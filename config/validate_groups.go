package config

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// plainName can stand in a graph's name, a term's name and a folder's name.
var plainName = regexp.MustCompile(`^[\pL\pN_-]+$`)

// names are those of a list's entries so far.
type names []string

// add takes letter case for no difference, as some file systems do.
func (n *names) add(entry, name string, found *faults) {
	found.when(!plainName.MatchString(name), entry+" needs a name of letters, digits, _ and -")
	found.when(name != "" && slices.Contains(*n, strings.ToLower(name)), fmt.Sprintf("%s: the name %q is taken by an earlier entry", entry, name))
	*n = append(*n, strings.ToLower(name))
}

func (c *Config) validateGroupings(found *faults) {
	c.Groups.validate("groups", found)
	if len(c.Groupings) == 0 {
		return
	}
	found.when(c.Nodes.Group != "" || !reflect.ValueOf(c.Groups).IsZero(), "groupings takes the place of nodes.group and groups: move those settings into its entries")
	found.when(c.Edges.SourceGroup != "", "groupings reads labels from the nodes, so it cannot be used with edges.source_group and edges.target_group")
	var taken names
	for i, grouping := range c.Groupings {
		entry := fmt.Sprintf("groupings[%d]", i)
		taken.add(entry, grouping.Name, found)
		bands := grouping.Bands
		found.when(!slices.IsSorted(bands) || len(slices.Compact(slices.Clone(bands))) < len(bands), entry+".bands must rise, such as [18, 25, 35]")
		grouping.validate(entry, found)
	}
}

func (g *Groups) validate(section string, found *faults) {
	for i, merge := range g.Merge {
		found.when(strings.TrimSpace(merge.Name) == "" || len(merge.Labels) == 0, fmt.Sprintf("%s.merge[%d] needs a name and labels", section, i))
	}
}

func (c *Config) validateSlices(found *faults) {
	var taken names
	for i, slice := range c.Slices {
		entry := fmt.Sprintf("slices[%d]", i)
		taken.add(entry, slice.Name, found)
		found.when((slice.Edge == "") == (slice.Node == ""), entry+" needs either edge or node: the column that holds its values")
	}
	organic := c.Tuning.Organic
	found.when((organic.Slice == "") != (len(organic.Values) == 0), "tuning.organic needs both slice and values")
	found.when(organic.Slice != "" && !slices.ContainsFunc(c.Slices, func(slice Slice) bool { return slice.Name == organic.Slice }),
		fmt.Sprintf("tuning.organic.slice is %q, but no entry of slices has that name", organic.Slice))
}
