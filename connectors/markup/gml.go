package markup

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"regexp"
	"unicode"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// entity needs its semicolon. HTML does not, and would make "®ion" of the "&region" in a URL.
var entity = regexp.MustCompile(`&#?\w+;`)

// gmlParser reads lists of pairs, each a key and then a number, a string or a list in brackets.
type gmlParser struct {
	*graph
	tokens      *bufio.Scanner
	line, depth int
}

// parseGML returns the line at which it stopped.
func parseGML(g *graph) (line int, err error) {
	p := &gmlParser{graph: g, tokens: bufio.NewScanner(g.input), line: 1}
	p.tokens.Buffer(make([]byte, 64<<10), 2*longestStretch)
	p.tokens.Split(p.split)
	graphs := 0
	err = p.list(func(string, string) {}, func(key string) error {
		if key != "graph" {
			return p.skip(key)
		}
		if graphs++; graphs > 1 {
			return errSecondGraph
		}
		return p.members()
	})
	if err == nil && graphs == 0 {
		err = errNoGraph
	}
	return p.line, cmp.Or(p.tokens.Err(), err)
}

// split is a [bufio.SplitFunc] that passes over blanks and comments, and counts the lines.
func (p *gmlParser) split(text []byte, atEnd bool) (advance int, token []byte, err error) {
	for {
		rest := bytes.TrimLeft(text[advance:], " \t\r\n")
		p.line += bytes.Count(text[advance:len(text)-len(rest)], []byte{'\n'})
		if advance = len(text) - len(rest); len(rest) == 0 {
			return advance, nil, nil
		}
		var length int
		switch rest[0] {
		case '[', ']':
			length = 1
		case '#':
			length = bytes.IndexByte(rest, '\n')
		case '"':
			if length = bytes.IndexByte(rest[1:], '"'); length >= 0 {
				length += 2
			} else if atEnd {
				return 0, nil, errors.New("a quote is opened and never closed")
			}
		default:
			length = bytes.IndexAny(rest, " \t\r\n[]\"")
		}
		if length < 0 && !atEnd {
			return advance, nil, nil
		} else if length < 0 {
			length = len(rest)
		}
		p.line += bytes.Count(rest[:length], []byte{'\n'})
		if advance += length; rest[0] != '#' {
			return advance, rest[:length], nil
		}
	}
}

// list reads pairs up to the closing bracket or, at the top, the end of the file. It
// gives plain values to value, and has inner read each list within.
func (p *gmlParser) list(value func(key, value string), inner func(key string) error) error {
	if p.depth++; p.depth > deepestNesting+1 {
		return errTooDeep
	}
	defer func() { p.depth-- }()
	for p.tokens.Scan() {
		key := p.tokens.Text()
		if key == "]" && p.depth > 1 {
			return nil
		}
		if !unicode.IsLetter(rune(key[0])) && key[0] != '_' {
			found := fmt.Sprintf("%.40q", key)
			return schemas.Quoting(found, fmt.Errorf("%s stands where the name of an attribute should; within a string, write a quote as &quot;", found))
		}
		if !p.tokens.Scan() {
			return errCutShort
		}
		switch token := p.tokens.Text(); {
		case token == "[":
			if err := inner(key); err != nil {
				return err
			}
		case token == "]":
			return errors.New("the last attribute of a list has no value")
		case token[0] == '"':
			value(key, entity.ReplaceAllStringFunc(token[1:len(token)-1], html.UnescapeString))
		case token == "NAN": // NetworkX's spelling
			value(key, "")
		default:
			value(key, token)
		}
	}
	if p.depth > 1 {
		return errCutShort
	}
	return nil
}

func (p *gmlParser) skip(string) error { return p.list(func(string, string) {}, p.skip) }

// members reads the graph's list. Its direction may come after edges, so those that
// give none of their own are undeclared until the end.
func (p *gmlParser) members() error {
	direction, e := connectors.Undirected, element{}
	err := p.list(func(key, value string) {
		if key == "directed" {
			direction = cmp.Or(directionOf(value), direction)
		}
	}, func(kind string) error {
		if kind != "node" && kind != "edge" {
			return p.skip(kind)
		}
		e = element{line: p.line, attributes: e.attributes[:0]}
		err := p.list(func(key, value string) {
			switch {
			case kind == "node" && key == "id", kind == "edge" && key == "source":
				e.ids[0] = value
			case kind == "edge" && key == "target":
				e.ids[1] = value
			case kind == "edge" && key == "directed":
				e.direction = directionOf(value)
			default:
				e.attributes = append(e.attributes, attribute{key, value})
			}
		}, p.skip)
		if err != nil {
			return err
		}
		if kind == "node" {
			return p.addNode(&e)
		}
		return p.addEdge(&e)
	})
	if p.directions[connectors.Undeclared] {
		p.directions[connectors.Undeclared], p.directions[direction] = false, true
	}
	return err
}
