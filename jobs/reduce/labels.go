package reduce

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
)

// Label is what two spellings have in common if they mean the same; empty means
// no label.
type Label string

// LabelRules apply the settings under groups.
type LabelRules struct {
	settings *config.Groups
	// inText is set for a text file, which has no types and no NULL.
	inText  bool
	missing map[Label]bool
	// merged gives the group of each label that groups.merge lists.
	merged map[Label]string
}

func newLabelRules(settings *config.Groups, inText bool) (*LabelRules, error) {
	rules := &LabelRules{settings: settings, inText: inText, missing: map[Label]bool{}, merged: map[Label]string{}}
	for _, spelling := range settings.Missing {
		rules.missing[rules.tidy(spelling)] = true
	}
	for _, merge := range settings.Merge {
		name := strings.TrimSpace(merge.Name)
		for _, spelling := range merge.Labels {
			label := rules.tidy(spelling)
			if other, listed := rules.merged[label]; listed && other != name {
				return nil, SettingsErrorf("groups.merge: the label %q is in both %q and %q", spelling, other, name)
			}
			if label == "" || rules.missing[label] {
				return nil, SettingsErrorf("groups.merge: the label %q means no label, so it cannot be merged; see groups.missing", spelling)
			}
			rules.merged[label] = name
		}
	}
	return rules, nil
}

// Label returns the label that a spelling stands for.
func (r *LabelRules) Label(spelling string) Label {
	if label := r.tidy(spelling); !r.missing[label] && !r.isNullWord(spelling) {
		return label
	}
	return ""
}

// tidy also composes accents, which macOS writes apart from their letters.
func (r *LabelRules) tidy(spelling string) Label {
	spelling = norm.NFC.String(strings.TrimSpace(spelling))
	if r.inText {
		spelling = plainNumber(spelling)
	}
	if r.settings.Case == config.FoldCase {
		return fold(Label(spelling))
	}
	return Label(spelling)
}

// fold removes the differences that the eye passes over: letter case, the width
// of letters, and the kind and number of blanks between words.
func fold(label Label) Label {
	return Label(strings.Join(strings.Fields(cases.Fold().String(width.Fold.String(string(label)))), " "))
}

// group names the group of a label before any is left out or pooled.
func (r *LabelRules) group(label Label) string {
	if name, listed := r.merged[label]; listed {
		return name
	}
	return string(label)
}

// CheckCount refuses early a column with so many labels that no merging in the
// settings could bring it under the limit.
func (r *LabelRules) CheckCount(labels int) error {
	// Labels that lose a conflict become no group, so leave room for them.
	const slack = 10
	if r.settings.MinNodes == 0 && len(r.settings.Keep) == 0 && labels > slack*kpa.MaxGroups+len(r.merged) {
		return tooManyGroups()
	}
	return nil
}
