package markup

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// A key declares an attribute.
type key struct {
	name, valueType string
}

// graphMLParser has a method for each element, which reads up to its end tag.
type graphMLParser struct {
	*graph
	decoder *xml.Decoder
	depth   int
	graphs  int
	keys    map[string]key
	// defaults holds the attributes that nodes and edges have if they give no value.
	defaults map[*table][]attribute
}

// parseGraphML returns the line at which it stopped.
func parseGraphML(g *graph) (line int, err error) {
	p := &graphMLParser{graph: g, decoder: xml.NewDecoder(g.input), keys: map[string]key{}, defaults: map[*table][]attribute{}}
	p.decoder.CharsetReader = decodeCharset
	_, err = p.children(func(root xml.StartElement) error {
		if root.Name.Local != "graphml" {
			return fmt.Errorf("this is XML of the kind <%.40s>, and not GraphML", root.Name.Local)
		}
		_, err := p.children(p.topElement)
		return err
	})
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && strings.HasPrefix(syntax.Msg, "unexpected EOF") {
		err = errCutShort
	} else if ok {
		err = schemas.Quoting(syntax.Msg, errors.New("the XML is malformed: "+syntax.Msg))
	} else if errors.Is(err, io.EOF) {
		if err = nil; p.graphs == 0 {
			err = errNoGraph
		}
	}
	line, _ = p.decoder.InputPos()
	return line, err
}

func decodeCharset(charset string, text io.Reader) (io.Reader, error) {
	switch strings.ToLower(charset) {
	case "utf8", "us-ascii", "ascii", "utf-16": // UTF-16 was decoded by its byte-order mark.
		return text, nil
	case "iso-8859-1", "latin1", "windows-1252":
		return charmap.Windows1252.NewDecoder().Reader(text), nil
	}
	return nil, errors.New("save the file as UTF-8")
}

// children visits each child of the element that was just started, and returns that
// element's own text. visit must read to the child's end; nil passes over them.
func (p *graphMLParser) children(visit func(xml.StartElement) error) (text []byte, err error) {
	if p.depth++; p.depth > deepestNesting+1 {
		return nil, errTooDeep
	}
	for err == nil {
		var token xml.Token
		token, err = p.decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if visit == nil {
				_, err = p.children(nil)
			} else {
				err = visit(token)
			}
		case xml.EndElement:
			p.depth--
			return bytes.TrimSpace(text), nil
		case xml.CharData:
			if visit == nil {
				text = append(text, token...)
			}
		case xml.Directive:
			if bytes.Contains(token, []byte("ENTITY")) {
				err = errors.New("the file declares entities of its own, which are not expanded; write their text in place")
			}
		}
	}
	return nil, err
}

func (p *graphMLParser) skip() error {
	_, err := p.children(nil)
	return err
}

func valueOf(tag xml.StartElement, name string) string {
	for _, attribute := range tag.Attr {
		if attribute.Name.Local == name && attribute.Name.Space == "" {
			return attribute.Value
		}
	}
	return ""
}

func (p *graphMLParser) topElement(tag xml.StartElement) error {
	switch tag.Name.Local {
	case "key":
		return p.key(tag)
	case "graph":
		if p.graphs++; p.graphs > 1 {
			return errSecondGraph
		}
		return p.subgraph(tag, connectors.Undeclared)
	}
	return p.skip()
}

func (p *graphMLParser) key(tag xml.StartElement) error {
	id, domain := valueOf(tag, "id"), cmp.Or(valueOf(tag, "for"), "all")
	declared := key{name: cmp.Or(valueOf(tag, "attr.name"), id), valueType: valueOf(tag, "attr.type")}
	if p.graphs > 0 {
		return errors.New("a key is declared after the graph that uses it")
	}
	var tables []*table
	for kind, t := range map[string]*table{"node": p.nodes, "edge": p.edges} {
		if domain == kind || domain == "all" {
			// Some writers give a key of the nodes and one of the edges the same id.
			p.keys[kind+id], tables = declared, append(tables, t)
			if _, err := t.declare(declared.name); err != nil {
				return err
			}
		}
	}
	_, err := p.children(func(child xml.StartElement) error {
		text, err := p.children(nil)
		for _, t := range tables {
			if child.Name.Local == "default" && t.columns[t.places[declared.name]] != nil && !hasAttribute(p.defaults[t], declared.name) {
				p.defaults[t] = append(p.defaults[t], declared.attribute(text))
			}
		}
		return err
	})
	return err
}

func (k key) attribute(text []byte) attribute {
	value := string(text)
	switch k.valueType {
	case "boolean":
		if truth, err := strconv.ParseBool(value); err == nil {
			value = strconv.FormatBool(truth)
		}
	case "float", "double": // graph-tool writes these in hexadecimal.
		if number, err := strconv.ParseFloat(value, 64); err == nil && strings.Contains(value, "0x") {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return attribute{k.name, value}
}

func hasAttribute(attributes []attribute, name string) bool {
	return slices.ContainsFunc(attributes, func(given attribute) bool { return given.name == name })
}

// subgraph reads the graph, or one within a node or an edge, whose members join the rest.
func (p *graphMLParser) subgraph(tag xml.StartElement, outer connectors.Direction) error {
	direction := cmp.Or(directionOf(valueOf(tag, "edgedefault")), outer)
	_, err := p.children(func(child xml.StartElement) error {
		switch kind := child.Name.Local; kind {
		case "node":
			return p.member(kind, p.nodes, element{ids: [2]string{valueOf(child, "id")}, direction: direction}, p.addNode)
		case "edge":
			edge := element{ids: [2]string{valueOf(child, "source"), valueOf(child, "target")}}
			edge.direction = cmp.Or(directionOf(valueOf(child, "directed")), direction)
			return p.member(kind, p.edges, edge, p.addEdge)
		case "hyperedge", "locator":
			return fmt.Errorf("a %s is not read: the graph must list its edges, each between two nodes", kind)
		}
		return p.skip()
	})
	return err
}

// member reads the data of a node or an edge, and adds it.
func (p *graphMLParser) member(kind string, of *table, e element, add func(*element) error) error {
	e.line, _ = p.decoder.InputPos()
	_, err := p.children(func(child xml.StartElement) error {
		if child.Name.Local == "graph" {
			return p.subgraph(child, e.direction)
		}
		text, err := p.children(nil)
		if id := valueOf(child, "key"); child.Name.Local == "data" {
			// Neo4j leaves its keys undeclared.
			e.attributes = append(e.attributes, cmp.Or(p.keys[kind+id], key{name: id}).attribute(text))
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, fallback := range p.defaults[of] {
		if !hasAttribute(e.attributes, fallback.name) {
			e.attributes = append(e.attributes, fallback)
		}
	}
	return add(&e)
}
