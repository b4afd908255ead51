package sdk

import (
	"path/filepath"
	"slices"
)

// This file says which of a language's files an editor gives to which server.

// ServerGroups returns the servers that have a command line, in groups of alternatives for the same files. Each group
// is in order of preference.
func (l *Language) ServerGroups() [][]Server {
	var groups [][]Server
	for _, server := range l.Servers {
		if len(server.CommandLine) == 0 {
			continue
		}
		i := slices.IndexFunc(groups, func(g []Server) bool { return slices.Equal(g[0].Extensions, server.Extensions) })
		if i < 0 {
			groups = append(groups, []Server{server})
		} else {
			groups[i] = append(groups[i], server)
		}
	}
	return groups
}

// ShareServer reports whether an editor gives two files of l to one server, as it does those of C and C++.
func (l *Language) ShareServer(path, other string) bool {
	groups := l.ServerGroups()
	groupOf := func(path string) int {
		return slices.IndexFunc(groups, func(g []Server) bool { return slices.Contains(g[0].Extensions, filepath.Ext(path)) })
	}
	return groupOf(path) == groupOf(other)
}
