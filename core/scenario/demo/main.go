// Command demo plays scenarios through ensue and gopls, and prints each edit and suggestion.
//
//	demo ENSUE SCENARIO...
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/fatih/color"

	"github.com/ensue-lsp/ensue/core/scenario"
)

func play(ensue, path string) error {
	s, err := scenario.Load(path)
	if err != nil {
		return err
	}
	if ensue, err = filepath.Abs(ensue); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	fmt.Printf("\n%s\n", color.New(color.Bold).Sprint(s.Title))
	return s.Play(ctx, scenario.Stage{Command: []string{ensue, "--", "gopls"}, Stderr: io.Discard, Out: os.Stdout})
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: demo ENSUE SCENARIO...")
	}
	for _, path := range os.Args[2:] {
		if err := play(os.Args[1], path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}
