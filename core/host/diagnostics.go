package host

import (
	"context"
	"fmt"
	"regexp"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Diagnostics implements [sdk.Host].
func (h *Host) Diagnostics(ctx context.Context, await ...string) ([]sdk.Diagnostic, error) {
	if !h.AwaitDiagnostics || h.Input.Server == nil {
		await = nil
	}
	reported := h.Input.Diagnostics(h.serverCtx, await)

	h.mu.Lock()
	defer h.mu.Unlock()
	var found []sdk.Diagnostic
	for _, d := range reported {
		// The report may be of a later text than this run's.
		f := h.Input.Snapshot.File(d.Path)
		if f == nil || !d.Span.Fits(f.Text) {
			continue
		}
		found = append(found, sdk.Diagnostic{
			ID:      len(h.diagnostics),
			Path:    d.Path,
			Span:    d.Span,
			Message: d.Message,
			Error:   d.Error,
			Problem: problemOf(h.Parser.DescribeServer(h.Input.Server, d.Path), d.Diagnostic),
		})
		h.diagnostics = append(h.diagnostics, d)
	}
	return found, ctx.Err()
}

// problemOf says what a diagnostic means, by the adapter's rules for its server.
func problemOf(server sdk.Server, d suggest.Diagnostic) sdk.Problem {
	for _, rule := range server.Rules {
		// A pattern that does not compile matches nothing.
		codeMatches, _ := regexp.MatchString(rule.Code, d.Code)
		messageMatches, _ := regexp.MatchString(rule.Message, d.Message)
		if codeMatches && messageMatches {
			return rule.Problem
		}
	}
	return ""
}

// QuickFixes implements [sdk.Host].
func (h *Host) QuickFixes(ctx context.Context, d sdk.Diagnostic) ([]sdk.Fix, error) {
	h.mu.Lock()
	handedOut := h.diagnostics
	h.mu.Unlock()
	if d.ID < 0 || d.ID >= len(handedOut) {
		return nil, fmt.Errorf("diagnostic %d is not one of this pass", d.ID)
	}
	original := handedOut[d.ID]
	present := view{Snapshot: h.Input.Snapshot}
	fixes, err := h.Input.Server.QuickFixes(h.serverCtx, original.Path, original.Diagnostic, present.Text)
	if err != nil {
		h.noteServerFailure(err)
	}
	return fixes, ctx.Err()
}
