package endpoint

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

// sample is the text on which a server is tried, so that one which cannot complete gets none of the user's.
var sample = Gap{Name: "sample.py", Content: sampleText + ")\n", Cursor: len(sampleText)}

const (
	sampleText   = "width = 3\nheight = 4\narea = multiply(width,"
	sampleTokens = 6
)

// chatReply matches how a chat model answers the sample: with a sentence or a block of code.
var chatReply = regexp.MustCompile("^\\s*(```|<think>|[A-Z][a-z']*[,!.]? [A-Za-z']+ )")

// GhostStyle returns the way to ask for ghost text: the user's choice, or else the best that the server has.
// After an error it can be called again.
//
// An endpoint may have been named for edits alone, and may charge for each request. So one on the internet is used only
// if it is llama.cpp, which people run for themselves. For any other the answer is [Off].
func (c *Client) GhostStyle(ctx context.Context) (string, error) {
	if c.Ghost != "" && c.Ghost != Auto {
		return c.Ghost, nil
	}
	return c.detect(ctx, isNearby(c.URL))
}

// CheckGhost is [Client.GhostStyle], but also tries a style that the user has chosen.
func (c *Client) CheckGhost(ctx context.Context) (string, error) {
	style, err := c.GhostStyle(ctx)
	if style == c.Ghost && style != Off && err == nil {
		_, err = c.try(ctx, style)
	}
	return style, err
}

func (c *Client) detect(ctx context.Context, nearby bool) (string, error) {
	for _, style := range []string{Infill, Suffix, Prefix} {
		said, err := c.try(ctx, style)
		refusal, isRefusal := errors.AsType[statusError](err)
		switch {
		case err == nil && style != Infill && chatReply.MatchString(said):
			// Ollama and some gateways put a completion into the model's chat template.
		case err == nil:
			return style, nil
		case refusal.status == http.StatusNotImplemented && strings.Contains(refusal.body, "Infill"):
			return Prefix, nil // llama.cpp, with a model that cannot fill in the middle. It would ignore a suffix.
		case !isRefusal && !errors.Is(err, errNotCompatible), isRefusal && mayPass(refusal.status, nearby):
			return "", err
		}
		if !nearby {
			break
		}
	}
	return Off, nil
}

// mayPass reports whether a status says nothing about what a server can do. Services on the internet give all kinds of
// status for a path that they lack.
func mayPass(status int, nearby bool) bool {
	isFailure := status >= http.StatusInternalServerError && status != http.StatusNotImplemented ||
		status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusTooManyRequests
	return status == http.StatusServiceUnavailable || nearby && isFailure
}

func (c *Client) try(ctx context.Context, style string) (said string, err error) {
	terse := *c
	terse.GhostTokens = sampleTokens
	err = terse.Fill(ctx, style, sample, func(d Draft) bool {
		said = d.Text
		return true
	})
	return said, err
}

// isNearby reports whether a URL names this machine, or one of a private network.
func isNearby(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := strings.ToLower(u.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".local")
}
