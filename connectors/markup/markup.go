// Package markup reads GraphML and GML, which hold a graph's nodes, edges and
// direction in one file.
//
// Nodes and edges may come in any order, and the engine needs the nodes first. So
// one pass streams the file into two tables, which keep only the attributes that
// can be used, and each table is then a source.
package markup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// StartSize is how much of a file [Detect] should be given.
const StartSize = 16 << 10

var (
	graphMLStart = regexp.MustCompile(`(?s)^\s*<(?:[?!].*<)?(?:\w+:)?graphml[\s>]`)
	gmlStart     = regexp.MustCompile(`^(?:\s*(?:#.*|[A-Za-z]\w*\s+(?:"[^"]*"|[\d.]+)))*\s*graph\s*\[`)
)

// Detect returns [config.GraphML] or [config.GML] if that is the format that is set
// or, where none is, that the start of a file shows. Otherwise it returns "".
func Detect(set config.Format, start []byte) config.Format {
	switch {
	case set == config.GraphML || set == "" && graphMLStart.Match(start):
		return config.GraphML
	case set == config.GML || set == "" && gmlStart.Match(start):
		return config.GML
	}
	return ""
}

// Read parses a whole file, which errors call name. The source of its edges has that
// of its nodes in [connectors.Info.Nodes], if those are asked for and have labels.
func Read(ctx context.Context, request connectors.Request, name string, format config.Format, text io.Reader) (connectors.Source, error) {
	g := &graph{name: name, format: "GraphML", input: &guardedReader{text: text, stopped: ctx.Err}}
	if request.Of == connectors.OfNodes {
		g.nodes, g.edges = newTable(&request, "id"), newTable(nil)
	} else {
		g.nodes, g.edges = newTable(request.Nodes, "id"), newTable(&request, "source", "target")
	}
	parse, nameAttributes := parseGraphML, []string{"name"}
	if format == config.GML {
		g.format, parse, nameAttributes = "GML", parseGML, []string{"label", "name"}
	}
	g.nodes.alwaysKept = nameAttributes
	if line, err := parse(g); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, line, err)
	}
	if err := g.useNames(nameAttributes, format == config.GraphML); err != nil {
		return nil, err
	}
	if request.Of == connectors.OfNodes {
		return g.open(g.nodes, request)
	}
	return g.openEdges(request)
}

// A graph takes what a parser finds.
type graph struct {
	name, format string
	input        *guardedReader
	nodes, edges *table
	// directions marks those that some edge has.
	directions [connectors.Undirected + 1]bool
}

// An element is a node or an edge.
type element struct {
	line int
	// ids holds a node's id, or an edge's source and target.
	ids        [2]string
	attributes []attribute
	direction  connectors.Direction
}

type attribute struct{ name, value string }

func directionOf(word string) connectors.Direction {
	switch strings.ToLower(word) {
	case "directed", "true", "1":
		return connectors.Directed
	case "undirected", "false", "0":
		return connectors.Undirected
	}
	return connectors.Undeclared
}

func (g *graph) addNode(node *element) error {
	g.input.unused = 0
	if node.ids[0] == "" {
		return errors.New("a node has no id")
	}
	return g.nodes.add(node)
}

func (g *graph) addEdge(edge *element) error {
	g.input.unused = 0
	if edge.ids[0] == "" || edge.ids[1] == "" {
		return errors.New("an edge lacks its source or its target")
	}
	g.directions[edge.direction] = true
	return g.edges.add(edge)
}

func (g *graph) openEdges(request connectors.Request) (connectors.Source, error) {
	edges, err := g.open(g.edges, request)
	if err != nil {
		return nil, err
	}
	switch directed, others := g.directions[connectors.Directed], g.directions[connectors.Undirected] || g.directions[connectors.Undeclared]; {
	case directed && others && request.Directed == nil:
		return nil, fmt.Errorf("%s: some edges are directed and others are not; set edges.directed for the whole graph", g.name)
	case directed:
		edges.info.Direction = connectors.Directed
	}
	switch nodes := request.Nodes; {
	case nodes == nil || edges.info.Layout.Has(schemas.SourceGroup):
	case nodes.NamesAny() || g.nodes.hasUsualGroup():
		if edges.info.Nodes, err = g.open(g.nodes, *nodes); err != nil {
			return nil, err
		}
	case len(g.nodes.names) > 1:
		const mostListed = 30
		attributes := strings.Join(g.nodes.names[1:min(len(g.nodes.names), mostListed)], ", ")
		note := fmt.Sprintf("No labels were read. To use one of the nodes' attributes (%.500s), set nodes.group.", attributes)
		edges.info.Report.Notes = append(edges.info.Report.Notes, note)
	}
	return edges, nil
}
