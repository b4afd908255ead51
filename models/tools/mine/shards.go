package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// shards gathers the samples of one repository: for each model, records of one width.
type shards struct {
	records map[string][]byte
	commits []string
	states  uint32
}

func (s *shards) write(model string, parts ...[]byte) {
	s.records[model] = append(s.records[model], slices.Concat(parts...)...)
}

// save writes NAME.MODEL for each model. The list of commits comes last, as the sign that all is there.
func (s *shards) save(name, list string) error {
	errs := []error{os.MkdirAll(filepath.Dir(name), 0o755)}
	for model, records := range s.records {
		errs = append(errs, os.WriteFile(name+"."+model, records, 0o644))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return os.WriteFile(list, []byte(strings.Join(append(s.commits, ""), "\n")), 0o644)
}
