package config

import (
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/endpoint"
)

func TestTheEndpointsKeysAreRead(t *testing.T) {
	got, problems := user(t, "[endpoint]\nprompt = 'zeta'\ncontext = 8_192\nreply_tokens = 900\n"+
		"ghost = 'prefix'\nghost_tokens = 20\nghost_wait = '2s'\n")
	want := endpoint.Options{
		Prompt: "zeta", Context: 8192, ReplyTokens: 900, Ghost: "prefix", GhostTokens: 20, GhostWait: 2 * time.Second,
	}
	if got.Endpoint != want || problems != "" {
		t.Errorf("got %+v\n%s", got.Endpoint, problems)
	}
}

func TestAWrongKeyOfTheEndpointIsNamed(t *testing.T) {
	for entry, want := range map[string]string{
		"context = '4096'":   "endpoint.context must be a whole number of tokens from 256",
		"context = 10":       "endpoint.context must be a whole number of tokens from 256",
		"ghost_tokens = 4.5": "endpoint.ghost_tokens must be a whole number",
		"ghost = 'infil'":    `the nearest is "infill"`,
		"ghost_wait = 1":     "endpoint.ghost_wait must be a time with its unit",
	} {
		got, problems := user(t, "[endpoint]\n"+entry+"\n")
		if !strings.Contains(problems, want) || got.Endpoint != (endpoint.Options{}) {
			t.Errorf("%s: %+v\n%s", entry, got.Endpoint, problems)
		}
	}
}
