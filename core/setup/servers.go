package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file turns what the adapters declare of their servers into the terms of one editor.

// A server is a language server as the template of one editor sees it.
type server struct {
	sdk.EditorNames
	CommandLine []string
	RootMarkers []string
}

// serversFor returns the preferred servers of each language. No two have one name, which would be a duplicate key.
func serversFor(editor string, languages []*sdk.Language) []server {
	var servers []server
	for _, language := range languages {
		for _, group := range language.ServerGroups() {
			servers = withServer(servers, editor, GroupName(language, group), group[0])
		}
	}
	return servers
}

// GroupName returns what to call the files that a group of servers is for: their language, or else their extension.
func GroupName(language *sdk.Language, group []sdk.Server) string {
	if len(group[0].Extensions) > 0 {
		return strings.TrimPrefix(group[0].Extensions[0], ".")
	}
	return language.Name
}

func withServer(servers []server, editor, language string, declared sdk.Server) []server {
	names := namesIn(editor, language, declared)
	if names.Server == "" {
		return servers
	}
	i := slices.IndexFunc(servers, func(s server) bool { return s.Server == names.Server })
	// In Emacs a server has no key, so that two entries do not clash.
	if i >= 0 && editor != "emacs" {
		if slices.Equal(servers[i].CommandLine, declared.CommandLine) {
			servers[i].Languages = union(servers[i].Languages, names.Languages)
			servers[i].RootMarkers = union(servers[i].RootMarkers, declared.RootMarkers)
			return servers
		}
		names.Server += "-" + language
	}
	return append(servers, server{names, declared.CommandLine, declared.RootMarkers})
}

// namesIn returns the adapter's entry for an editor, or else the default that [sdk.EditorNames] describes.
func namesIn(editor, language string, declared sdk.Server) sdk.EditorNames {
	for _, names := range declared.Editors {
		if names.Editor == editor {
			return names
		}
	}
	names := sdk.EditorNames{Editor: editor, Server: filepath.Base(declared.CommandLine[0])}
	// Helix gets no language by a guess: it refuses the whole file if it does not know one.
	switch editor {
	case "nvim":
		names.Languages = []string{language}
	case "emacs":
		names.Languages = []string{language + "-mode", language + "-ts-mode"}
	case "sublime":
		names.Server = "ensue-" + language
		names.Languages = []string{"source." + language}
	}
	return names
}

// A choice says which server an editor is to use for a language.
type choice struct {
	Language, Server string
	Replaces, Keeps  []string
}

// WithKept returns the chosen server, and then those that the editor would have run and is to keep.
func (c choice) WithKept() []string { return union([]string{c.Server}, c.Keeps) }

// choicesOf returns one choice for each language: the first server that names it.
func choicesOf(servers []server) []choice {
	var choices []choice
	for _, s := range servers {
		for _, language := range s.Languages {
			if !slices.ContainsFunc(choices, func(c choice) bool { return c.Language == language }) {
				choices = append(choices, choice{language, s.Server, s.Replaces, s.Keeps})
			}
		}
	}
	return choices
}

func union(a, b []string) []string {
	added := slices.DeleteFunc(slices.Clone(b), func(s string) bool { return slices.Contains(a, s) })
	return slices.Concat(a, added)
}
