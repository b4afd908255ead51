package session

import (
	"context"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Plugins are the compositions and adapters of a session, in other processes or in this one.
type Plugins interface {
	Compositions() []sdk.Composition
	// Adapter returns the one that knows the language of a file, or nil.
	Adapter(path string) *host.Adapter
	// Start gets the adapter of a file ready. A composition starts when an edit first calls for it.
	Start(path string)
	// Faults say why some are missing.
	Faults() []error
	Status() []PluginStatus
	Close()
}

// A PluginStatus describes one plugin.
type PluginStatus struct {
	Name  string         `json:"name"`
	State registry.State `json:"state"`
}

// processPlugins are the executables that the registry has found.
type processPlugins struct {
	*registry.Registry
	adapters map[*registry.Plugin]*host.Adapter
}

func discoverPlugins(ctx context.Context, log zerolog.Logger, dirs []string) Plugins {
	p := processPlugins{Registry: registry.Discover(ctx, log, dirs), adapters: map[*registry.Plugin]*host.Adapter{}}
	for _, plugin := range p.All() {
		if plugin.Language != nil {
			p.adapters[plugin] = &host.Adapter{Language: plugin.Language, Parse: plugin.Parse}
		}
	}
	return p
}

func (p processPlugins) Compositions() []sdk.Composition {
	var all []sdk.Composition
	for _, plugin := range p.Registry.Compositions() {
		all = append(all, sdk.Composition{Name: plugin.Name, Triggers: plugin.Triggers, Run: plugin.Suggest})
	}
	return all
}

func (p processPlugins) Adapter(path string) *host.Adapter {
	return p.adapters[p.Registry.Adapter(path)]
}

func (p processPlugins) Start(path string) {
	if adapter := p.Registry.Adapter(path); adapter != nil {
		adapter.Start()
	}
}

func (p processPlugins) Status() []PluginStatus {
	all := []PluginStatus{}
	for _, plugin := range p.All() {
		all = append(all, PluginStatus{Name: plugin.Name, State: plugin.State()})
	}
	return all
}
