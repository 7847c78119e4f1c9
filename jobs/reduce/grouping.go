package reduce

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kindred/kindred/kpa"
)

// The groups that Kindred names itself.
const (
	everyone = "all"
	pooled   = "other"
)

// What [Grouping.Of] returns for a label in no group.
const (
	Unlabelled = -1
	NotKept    = -2
)

// Grouping says which group each label is in.
type Grouping struct {
	// Names are sorted.
	Names []string
	// Nodes counts each group's labelled nodes, with or without an edge.
	Nodes []int64
	// Spellings holds the label of each that was seen and is in a group.
	Spellings map[string]Label
	Warnings  []string
	// Pooled names, sorted, the groups that were pooled into one for being small.
	Pooled   []string
	groups   map[Label]int
	pooledAs map[Label]int
}

// Ungrouped is the grouping of a graph without labels: everyone is in group 0.
func Ungrouped() *Grouping {
	return &Grouping{Names: []string{everyone}, Nodes: []int64{0}}
}

// Of returns the index of a label's group, or Unlabelled or NotKept.
func (g *Grouping) Of(label Label) int {
	if group, grouped := g.groups[label]; grouped {
		return group
	}
	if label == "" {
		return Unlabelled
	}
	return NotKept
}

// Pool returns the index of the group that the small ones were pooled into, if Pooled has any.
func (g *Grouping) Pool() int { return slices.Index(g.Names, pooled) }

// PooledAs returns a label's index in Pooled, if it has one.
func (g *Grouping) PooledAs(label Label) (index int, isPooled bool) {
	index, isPooled = g.pooledAs[label]
	return index, isPooled
}

// SameAs reports whether two groupings put every label in the same group.
func (g *Grouping) SameAs(other *Grouping) bool {
	return slices.Equal(g.Names, other.Names) && maps.Equal(g.groups, other.groups)
}

// CheckUnlabelled returns an error if the settings need labels that the input lacks.
func (r *LabelRules) CheckUnlabelled() error {
	if len(r.settings.Merge)+len(r.settings.Keep) > 0 {
		return SettingsErrorf("groups.merge and groups.keep need labels: set nodes.from, or edges.source_group and edges.target_group")
	}
	return nil
}

// CheckSpelling refuses a label that could not be stored as text.
func CheckSpelling(spelling string) error {
	if !utf8.ValidString(spelling) || strings.ContainsRune(spelling, 0) {
		return fmt.Errorf("the label %q is not UTF-8 text; save the file as UTF-8", spelling)
	}
	return nil
}

// Group merges labels, then leaves out groups that are not kept, then pools the
// small ones. spellings are all that were seen, and nodes counts the nodes of
// each label.
func (r *LabelRules) Group(spellings []string, nodes map[Label]int64) (*Grouping, error) {
	spellings = slices.Sorted(slices.Values(spellings))
	if err := r.checkCase(spellings); err != nil {
		return nil, err
	}
	missing, err := r.missingWords(spellings)
	if err != nil {
		return nil, err
	}
	sizes := map[string]int64{}
	for label, count := range nodes {
		if label != "" && count > 0 && !slices.Contains(missing, label) && r.keeps(r.group(label)) {
			sizes[r.group(label)] += count
		}
	}
	final := func(name string) string {
		if sizes[name] < r.settings.MinNodes {
			return pooled
		}
		return name
	}
	totals := map[string]int64{}
	var small []string
	for name, count := range sizes {
		if totals[final(name)] += count; final(name) == pooled {
			small = append(small, name)
		}
	}
	if len(totals) > kpa.MaxGroups {
		return nil, tooManyGroups()
	}

	grouping := &Grouping{Names: slices.Sorted(maps.Keys(totals)), Spellings: map[string]Label{}, groups: map[Label]int{}}
	// A pool of one label is a group like any other.
	if slices.Sort(small); len(small) > 1 {
		grouping.Pooled, grouping.pooledAs = small, map[Label]int{}
	}
	for _, label := range missing {
		grouping.groups[label] = Unlabelled
	}
	for _, name := range grouping.Names {
		grouping.Nodes = append(grouping.Nodes, totals[name])
	}
	for _, spelling := range spellings {
		label := r.Label(spelling)
		if name := r.group(label); label != "" && sizes[name] > 0 {
			grouping.groups[label], _ = slices.BinarySearch(grouping.Names, final(name))
			if index, isPooled := slices.BinarySearch(grouping.Pooled, name); isPooled {
				grouping.pooledAs[label] = index
			}
			grouping.Spellings[spelling], grouping.Spellings[strings.TrimSpace(spelling)] = label, label
		}
	}
	grouping.Warnings = r.unusedSettings(nodes, sizes)
	return grouping, nil
}

func (r *LabelRules) keeps(group string) bool {
	return len(r.settings.Keep) == 0 || slices.ContainsFunc(r.settings.Keep, func(kept string) bool { return r.names(kept, group) })
}

// names reports whether an entry of groups.keep means a group.
func (r *LabelRules) names(kept, group string) bool {
	return strings.TrimSpace(kept) == group || string(r.tidy(kept)) == group
}

// checkCase stops at labels that fold alike, unless the settings say what they mean.
func (r *LabelRules) checkCase(spellings []string) error {
	if r.settings.Case != "" {
		return nil
	}
	first := map[Label]string{}
	for _, spelling := range spellings {
		if r.isNullWord(spelling) {
			continue
		}
		folded := fold(r.tidy(spelling))
		other, seen := first[folded]
		if !seen {
			first[folded] = spelling
		} else if r.group(r.Label(spelling)) != r.group(r.Label(other)) {
			return fmt.Errorf("the labels %q and %q differ only in letter case, width or blanks; set groups.case to fold (one group) or exact (two)", other, spelling)
		}
	}
	return nil
}

// unusedSettings points out what may be a typing mistake.
func (r *LabelRules) unusedSettings(nodes map[Label]int64, sizes map[string]int64) (warnings []string) {
	for _, merge := range r.settings.Merge {
		for _, spelling := range merge.Labels {
			if nodes[r.tidy(spelling)] == 0 {
				warnings = append(warnings, fmt.Sprintf("groups.merge lists the label %q, which no node has", spelling))
			}
		}
	}
	groups := slices.Collect(maps.Keys(sizes))
	for _, kept := range r.settings.Keep {
		if !slices.ContainsFunc(groups, func(group string) bool { return r.names(kept, group) }) {
			warnings = append(warnings, fmt.Sprintf("groups.keep lists the group %q, which no node is in", kept))
		}
	}
	return warnings
}

func tooManyGroups() error {
	return fmt.Errorf("there are more than %d groups; check the label column, or use groups.min_nodes, groups.merge or groups.keep", kpa.MaxGroups)
}
