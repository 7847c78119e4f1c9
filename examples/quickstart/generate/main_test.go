package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheQuickstartIsWhatThisMakes(t *testing.T) {
	a := grow()
	for name, want := range map[string][]byte{"../edges.csv": a.edges.Bytes(), "../nodes.csv": a.nodes.Bytes()} {
		if got, err := os.ReadFile(name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v); run go run ./examples/quickstart/generate", name, err)
		}
	}
}
