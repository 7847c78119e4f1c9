package markup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// read spells a file's direction, its edges and any nodes, each table's rows sorted.
func read(text io.Reader, format config.Format, settings *config.Config) (string, error) {
	request, nodes := connectors.EdgeRequest(settings), connectors.NodeRequest(settings.Nodes)
	request.Nodes = &nodes
	edges, err := Read(context.Background(), request, "g", format, text)
	if err != nil {
		return "", err
	}
	info := edges.Info()
	spelled := []string{map[bool]string{true: "directed", false: "undirected"}[info.IsDirected()]}
	for _, source := range []connectors.Source{edges, info.Nodes} {
		if source == nil {
			continue
		}
		var rows []string
		err = errors.Join(err, source.Read(context.Background(), func(_ int, batch *schemas.Batch) error {
			for row := range batch.Rows {
				rows = append(rows, spellRow(batch, row))
			}
			return nil
		}), source.Close())
		spelled = append(spelled, strings.Join(slices.Sorted(slices.Values(rows)), " "))
	}
	return strings.Join(spelled, "; "), err
}

func spellRow(batch *schemas.Batch, row int) string {
	var values []string
	for role, column := range batch.Columns {
		if len(column.Cells) > 0 {
			values = append(values, column.String(row))
		} else if ticks := batch.Times[role].Ticks; len(ticks) > 0 {
			values = append(values, fmt.Sprint(int64(ticks[row])))
		}
	}
	return strings.Join(values, "|")
}

func grouped(by string) *config.Config { return &config.Config{Nodes: config.Nodes{Group: by}} }

var writtenFiles = []string{"networkx.graphml", "networkx.gml", "igraph.graphml", "igraph.gml"}

// The files are from testdata/make.py.
func TestFilesThatLibrariesWrote(t *testing.T) {
	const want = `directed; 7|Åse|1700000003 b&b|ann|1700000001 b&b|ann|1700000004 Åse|ann|1700000002; 7|blue ann|red b&b|red d "x"|red Åse|blue`
	for _, name := range writtenFiles {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		format := Detect("", text)
		if got, err := read(strings.NewReader(string(text)), format, grouped("team")); got != want || !strings.HasSuffix(name, "."+string(format)) {
			t.Errorf("%s as %q: got %s, %v", name, format, got, err)
		}
		for end := strings.LastIndexAny(string(text), ">]"); end > 0; end -= 7 {
			if _, err := read(strings.NewReader(string(text[:end])), format, grouped("team")); err == nil {
				t.Errorf("%s was read though cut at %d", name, end)
			}
		}
	}
}

func graphML(keys, direction, members string) string {
	return fmt.Sprintf("<?xml version='1.0'?>\n<graphml>%s<graph edgedefault=%q>\n%s</graph></graphml>", keys, direction, members)
}

const (
	groupKey = `<key id="k" for="node" attr.name="group"><default>X</default></key>`
	oneEdge  = `<edge source="a" target="b"/>`
)

// A want that starts with "error: " is a phrase of the error.
var cases = []struct{ name, text, group, want string }{
	{"defaults, and nodes after edges", graphML(groupKey, "undirected", oneEdge+`<node id="a"/><node id="b"><data key="k"> Y </data></node>`), "", "undirected; a|b; a|X b|Y"},
	{"no labels", graphML(`<key id="k" for="node" attr.name="x"/>`, "directed", `<node id="a"/>`+oneEdge), "", "directed; a|b"},
	{"an unknown attribute", graphML(groupKey, "directed", oneEdge), "club", `error: no column "club"; the columns are id, group`},
	{"undeclared keys", graphML("", "directed", `<node id="a"><data key="club"><![CDATA[R&D]]></data></node>`+oneEdge), "club", "directed; a|b; a|R&D"},
	{"booleans", graphML(`<key id="k" attr.name="b" attr.type="boolean"/>`, "directed", `<node id="a"><data key="k">True</data></node>`+oneEdge), "b", "directed; a|b; a|true"},
	{"graph-tool's floats", graphML(`<key id="k" attr.name="x" attr.type="float"/>`, "directed", `<node id="a"><data key="k">0x1.4p+1</data></node>`+oneEdge), "x", "directed; a|b; a|2.5"},
	{"Gephi's ids", graphML("", "directed", `<edge source="7.0" target="7.5"/>`), "", "directed; 7|7.5"},
	{"a graph within a node", graphML(groupKey, "directed", `<node id="a"><data key="y"><shape>s</shape></data><graph><node id="b"/>`+oneEdge+`</graph></node>`), "", "directed; a|b; a|X b|X"},
	{"edges that give their direction", graphML("", "undirected", `<edge source="a" target="b" directed="True"/>`), "", "directed; a|b"},
	{"mixed directions", graphML("", "directed", oneEdge+`<edge source="a" target="b" directed="false"/>`), "", "error: set edges.directed"},
	{"Latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><edge source='\xe5' target='b'/></graph></graphml>", "", "undirected; å|b"},
	{"a hyperedge", graphML("", "directed", "<hyperedge/>"), "", "error: g:3: a hyperedge"},
	{"half an edge", graphML("", "directed", `<edge source="a"/>`), "", "error: g:3: an edge lacks"},
	{"two graphs", "<graphml><graph/><graph/></graphml>", "", "error: second graph"},
	{"entities", `<!DOCTYPE graphml [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><graphml><graph>&b;</graph></graphml>`, "", "error: declares entities"},
	{"an unknown entity", graphML("", "directed", "&nbsp;"), "", "error: g:3: the XML is malformed"},
	{"deep XML", graphML("", "directed", strings.Repeat("<node id='a'><graph>", 40)), "", "error: limit of 64"},
	{"a bad time", graphML("", "directed", `<edge source="a" target="b"><data key="time">soon</data></edge>`), "", `error: g:3: attribute "time"`},

	{"GML without names", "# note\ngraph [ edge [ source 1 target 2 ] node [ id 1 class 5 graphics [ x 1 ] ] node [ id 2 ] directed 1 ]", "", "directed; 1|2; 1|5 2|"},
	{"GML labels that are groups", `graph[node[id 1 label "A"]node[id 2 label "A"]edge[source 1 target 2]]`, "", "undirected; 1|2; 1|A 2|A"},
	{"GML labels that are names", `graph [ node [ id 0 label "1" group "a ] # b" ] node [ id 1 label "0" group NAN ] edge [ source 0 target 0 ] ]`, "", "undirected; 1|1; 0| 1|a ] # b"},
	{"GML entities", `graph [ edge [ source "?a&region=1" target "&#229;&amp;&eacute;" ] ]`, "", "undirected; ?a&region=1|å&é"},
	{"a GML list", `graph [ node [ id 1 group 1 group 2 ] ]`, "", "error: several values"},
	{"a GML end without a node", "graph [ node [ id 1 label \"a\" ]\nedge [ source 1 target 2 ] ]", "", "error: g:2: an end"},
	{"a GML id twice", `graph [ node [ id 1 label "a" ] node [ id 1 label "b" ] ]`, "", "error: id of an earlier"},
	{"a stray GML quote", "graph [\nnode [ id 1 label \"5\" 7\" ]\" ]", "", "error: g:2: \"7\" stands where"},
	{"mixed GML directions", "graph [ edge [ source 1 target 2 directed 1 ] edge [ source 1 target 2 ] ]", "", "error: set edges.directed"},
	{"deep GML", "graph " + strings.Repeat("[ a ", 70), "", "error: limit of 64"},
}

func TestForms(t *testing.T) {
	for _, c := range cases {
		got, err := read(strings.NewReader(c.text), Detect("", []byte(c.text)), grouped(c.group))
		if phrase, fails := strings.CutPrefix(c.want, "error: "); fails != (err != nil) || fails && !strings.Contains(err.Error(), phrase) || !fails && got != c.want {
			t.Errorf("%s: got %s, %v", c.name, got, err)
		}
	}
}

func TestTablesAreNoMarkup(t *testing.T) {
	for _, text := range []string{"graph,node\n1,2", "a 1\ngraph 2\n", "<a>,<graphml>\n", "<?xml version='1.0'?><gexf>"} {
		if format := Detect("", []byte(text)); format != "" {
			t.Errorf("%q is taken for %s", text, format)
		}
	}
}

// endless gives one byte for ever.
type endless byte

func (e endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(e)
	}
	return len(buffer), nil
}

func TestEndlessValues(t *testing.T) {
	for start, format := range map[string]config.Format{"<graphml><graph><node id='": config.GraphML, `graph [ node [ id "`: config.GML} {
		if _, err := read(io.MultiReader(strings.NewReader(start), endless('a')), format, grouped("")); !errors.Is(err, errLongStretch) {
			t.Errorf("%s: got %.200v", format, err)
		}
	}
}

// fuzz holds a parser to giving the same outcome however its input is cut.
func fuzz(f *testing.F, format config.Format) {
	for _, c := range cases {
		if Detect("", []byte(c.text)) == format {
			f.Add(c.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, wholeErr := read(strings.NewReader(text), format, grouped(""))
		cut, cutErr := read(iotest.OneByteReader(strings.NewReader(text)), format, grouped(""))
		if whole != cut || (wholeErr == nil) != (cutErr == nil) {
			t.Errorf("got %s, %v; but byte by byte %s, %v", whole, wholeErr, cut, cutErr)
		}
	})
}

func FuzzGraphML(f *testing.F) { fuzz(f, config.GraphML) }
func FuzzGML(f *testing.F)     { fuzz(f, config.GML) }
