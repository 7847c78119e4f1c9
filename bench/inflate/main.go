// Inflate unpacks a gzip file and keeps nothing: the least that reading one can cost.
package main

import (
	"io"
	"log"
	"os"

	"github.com/klauspost/compress/gzip"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	text, err := gzip.NewReader(file)
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	if err != nil {
		log.Fatal(err)
	}
}
