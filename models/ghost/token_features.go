package ghost

import (
	"strings"

	"github.com/ensue-lsp/ensue/models/trees"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// describeState adds the features that all candidates of a step share.
func (d *Draft) describeState(f *trees.Row, sum *totals) {
	k := d.corpus
	last := d.history[len(d.history)-1]
	f.AddInt("step", d.steps)
	f.AddInt("lines_written", d.nesting.line-d.startLine)
	f.AddInt("tokens_on_line", len(lastLine(d.history)))
	f.AddInt("prefix_length", len(d.prefix))
	f.AddInt("fitting_words", sum.fitting)
	f.AddBool("prefix_is_word", d.prefix != "" && d.usage(k.intern(d.prefix)) > 0)
	f.AddInt("last_class", classOf(k.symbols[last].text))
	f.AddInt("second_last_class", classOf(k.symbols[d.history[max(0, len(d.history)-2)]].text))
	f.Add("last_information", k.information(last))
	d.describePlace(f)

	f.Add("best_score", sum.bestScore)
	f.AddInt("corpus_size", len(k.ids))
	f.Add("total_vote", sum.vote)
	f.AddInt("longest_match", sum.longest)
	f.AddInt("longest_project_match", sum.projectOrder)
	f.AddAll("local_total", sum.local[:])
	f.AddAll("project_total", sum.project[:])
	// If the text that follows is what would be predicted anyway, the user has probably finished.
	var followingPrior float32
	if len(d.following) > 0 && d.atLineStart() {
		if at := k.symbols[d.following[0]].evidence; at > 0 {
			followingPrior = prior(&d.evidence[at-1], sum)
		}
	}
	f.Add("following_prior", followingPrior)
}

// describePlace adds what both models know about the surroundings of the draft's end.
func (d *Draft) describePlace(f *trees.Row) {
	top, _ := d.nesting.innermost()
	f.AddInt("file_family", int(d.nesting.family))
	f.AddBool("in_string", d.nesting.quote != "")
	f.AddBool("in_comment", d.nesting.inComment)
	f.AddInt("open_bracket", top.kind)
	f.AddInt("lines_since_bracket", d.nesting.line-top.line)
	f.AddInt("unclosed_round", d.unclosed(0)+d.unclosed(1))
	f.AddInt("unclosed_curly", d.unclosed(2))
	f.AddInt("rest_tokens", len(d.rest))
	f.AddBool("rest_only_closers", d.onlyClosersRemain())
	f.AddInt("deeper_than_following", len(d.indent)-d.followingIndent)
	f.AddBool("blank_line_follows", d.followingBlank)
	followingClass := -1
	if len(d.following) > 0 {
		followingClass = classOf(d.corpus.symbols[d.following[0]].text)
	}
	f.AddInt("following_class", followingClass)
	f.AddInt("repeated_tokens", d.repeated)
	f.AddInt("typed_tokens", d.typedTokens)
	f.AddInt("deleted_tokens", d.deletedTokens)
	f.AddBool("changes_in_place", !text.IsBlank(d.context.Replaced))
	f.AddInt("earlier_edits", len(d.context.Edits))
}

func (d *Draft) describeCandidate(f *trees.Row, c Candidate, r ranked, sum *totals) {
	f.Add("prior", r.prior)
	f.Add("rival_prior", r.rival)
	f.AddInt("rank", r.rank)
	d.describeEvidence(f, r.evidence, sum)
	d.describeToken(f, c)
}

func (d *Draft) describeEvidence(f *trees.Row, e *evidence, sum *totals) {
	k := d.corpus
	f.Add("vote_share", share(e.vote, sum.vote))
	f.Add("near_vote_share", share(e.nearVote, sum.nearVote))
	f.Add("score", e.score)
	f.Add("score_below_best", sum.bestScore-e.score)
	f.AddAll("score_by_origin", e.originScores[:])
	f.Add("carried_score", e.carried)
	f.AddInt("carriers", len(e.carriers))
	f.AddInt("shape_match", e.shape)
	f.AddInt("shape_below_longest", sum.shape-e.shape)
	f.Add("line_shapes", e.lineShapes)
	f.Add("line_shape_share", share(e.lineShapes, sum.lineShapes))
	f.AddBool("carried_from_parts", e.fromParts)
	f.Add("displaced_score", e.displaced)
	f.Add("kept_score", e.kept)
	f.AddInt("source_distance", k.distanceTo(int32(e.position)))
	f.AddBool("source_is_above", e.position > 0 && e.position < k.cursor)
	// A source in a recent edit shows where the user stopped last time.
	f.AddBool("source_leaves_edit", k.origins[e.position] != fromEdit && k.origins[max(0, e.position-2)] == fromEdit)
	distance, length := d.rejoin(e.position)
	f.AddInt("rejoins_after", distance)
	f.AddInt("rejoins_for", length)

	f.AddInt("match", e.longest)
	f.AddInt("match_below_longest", sum.longest-e.longest)
	f.AddInt("match_beyond_line", e.longest-len(lastLine(d.history)))
	f.Add("usage_share", share(e.usage, sum.usage))
	f.Add("near_bigram_share", share(e.nearBigram, sum.nearBigram))
	f.AddShares("local_share", e.local[:], sum.local[:])
	f.AddInt("project_match", e.projectOrder)
	f.AddShares("project_share", e.project[:], sum.project[:])
}

// rejoin looks ahead from a source for the text that follows the cursor. If it is there, the source has what is missing
// here. It returns how far ahead the longest match is, and how long.
func (d *Draft) rejoin(position int) (distance, length int) {
	const reach, enough = 48, 10
	k := d.corpus
	after := k.ids[min(k.cursor+1+d.takenTokens, k.fileEnd):k.fileEnd]
	after = after[:min(len(after), enough)]
	distance = -1
	for ahead := 0; ahead < reach && k.ids[position+ahead] != boundary; ahead++ {
		source := k.ids[position+ahead:]
		same := 0
		for same < len(after) && source[same] == after[same] {
			same++
		}
		if same > length {
			distance, length = ahead, same
		}
	}
	return distance, length
}

func (d *Draft) describeToken(f *trees.Row, c Candidate) {
	k := d.corpus
	f.AddInt("count_in_project", d.projectCount(c.id))
	s := &k.symbols[c.id]
	f.AddInt("count_in_corpus", int(s.count))
	f.AddInt("class", classOf(c.Text))
	f.AddInt("characters_added", len(c.Text)-len(d.prefix))
	f.AddInt("tokens_since_use", d.tokensSince(c.id))
	f.AddInt("tokens_until_use", k.distanceTo(s.next))
	f.AddInt("added_by_edits", int(s.added))
	f.AddInt("added_by_typing", int(s.typed))
	inScope := -1 // nothing is known about the scope
	if len(d.context.Names) > 0 || s.isOffered {
		inScope = int(number(s.inScope))
	}
	f.AddInt("in_scope", inScope)
	var memberShare float32 = -1 // the server has not been asked
	if len(d.context.Members) > 0 && d.steps == 0 {
		memberShare = share(number(s.isMember), float32(len(d.members)))
	}
	f.Add("share_of_members", memberShare)
	f.AddInt("parts_in_line", d.sharedParts(s))
	f.AddBool("exists_after_cursor", c.Existing)
	f.AddBool("repeats_following", d.repeats(c.id))
	f.AddInt("unclosed_of_kind", d.unclosedFor(c.Text))
	f.AddInt("layout_disagrees", d.layoutDisagreement(c))
	f.AddInt("indent_change", c.layout.indent())
	f.AddInt("blank_lines", c.layout.blankLines())
}

func (d *Draft) tokensSince(id symbolID) int {
	for i := len(d.history) - 1; i >= 0; i-- {
		if d.history[i] == id {
			return len(d.history) - i
		}
	}
	return d.corpus.distanceTo(d.corpus.symbols[id].previous)
}

// sharedParts returns the length of the longest other word of the line that contains a word or is contained in it,
// as in setWidth(width).
func (d *Draft) sharedParts(s *symbol) int {
	if !s.isWord || len(s.text) < 3 {
		return 0
	}
	longest := 0
	for _, id := range lastLine(d.history) {
		other := d.corpus.symbols[id].text
		if len(other) < 3 || other == s.text {
			continue
		}
		// The first letter is left out, since it may differ in case.
		if strings.Contains(other, s.text[1:]) || strings.Contains(s.text, other[1:]) {
			longest = max(longest, min(len(other), len(s.text)))
		}
	}
	return longest
}

func (d *Draft) unclosedFor(s string) int {
	if isCloser(s) {
		return d.unclosed(strings.Index(closers, s))
	}
	return -9
}

// layoutDisagreement says how the white space that the user has typed differs from that which a first token usually
// has: 1 for an unusual space or indentation, -1 for a missing space, and otherwise 0.
func (d *Draft) layoutDisagreement(c Candidate) int {
	if d.steps > 0 {
		return 0
	}
	typed := d.typedLayout()
	if d.atLineStart() {
		return int(number(typed.indent() != c.layout.indent()))
	}
	return int(typed&spaced) - int(c.layout&spaced)
}
