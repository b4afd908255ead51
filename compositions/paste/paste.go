// Package paste helps to adapt a pasted or duplicated block.
//
// It compares the block with the text that was pasted. Each name that the user has changed gives rules, such as
// "width becomes height", which the rest of the block follows in every spelling. Before any name is changed, it offers
// names that are in scope for those that are not, and a name that the user has just brought in for its sibling.
package paste

import (
	"context"
	"fmt"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the paste composition.
var Composition = sdk.Composition{Name: "paste", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.Pasting}, Run: run}

// A larger paste is not followed.
const (
	maxLines = 5000
	maxBytes = 256 << 10
)

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	blocks, found, err := readBlocks(ctx, pass)
	if err != nil {
		return nil, err
	}
	for i, b := range blocks {
		suggestions := b.follow(b.ownRules())
		suggestions = append(suggestions, b.bringIntoScope(suggestions)...)
		// Once the user has pasted something else, they have left this block as they want it.
		if i == 0 && len(suggestions) == 0 && b.isUntouched() {
			suggestions = b.takeNewName(blocks[1:])
		}
		found = append(found, suggestions...)
		found = append(found, b.shieldSource()...)
		if b.project.err != nil {
			return nil, b.project.err
		}
	}
	return found, nil
}

// readBlocks returns the pastes that are followed, newest first, and a notice for each that is too large.
func readBlocks(ctx context.Context, pass *sdk.Pass) (blocks []*block, notices []sdk.Suggestion, err error) {
	project := newProject(ctx, pass)
	for _, paste := range pass.Pastes {
		f := project.file(paste.Path)
		if f == nil || !paste.Span.Fits(f.Text) {
			continue
		}
		size := max(len(paste.Original), paste.Span.Len())
		if size <= maxBytes && strings.Count(paste.Original, "\n") <= maxLines {
			blocks = append(blocks, newBlock(project, f, paste))
			continue
		}
		// Only someone who is changing a copy would expect help.
		isNewest := len(pass.Edits) > 0 && pass.Edits[0].ID == paste.Cause
		if now := paste.Span.In(f.Text); paste.IsCopy() && isNewest && now != paste.Original {
			notices = append(notices, refusal(paste, paste.Span.Start+text.Between(paste.Original, now).Start))
		}
	}
	return blocks, notices, project.err
}

func refusal(paste sdk.Paste, offset int) sdk.Suggestion {
	notice := sdk.Suggestion{Kind: sdk.Notice, Confidence: 1, Cause: paste.Cause}
	notice.Path = paste.Path
	notice.Span = text.Span{Start: offset, End: offset}
	notice.Reason = fmt.Sprintf("names are not followed in a paste of more than %d lines or %d KiB",
		maxLines, maxBytes>>10)
	return notice
}
