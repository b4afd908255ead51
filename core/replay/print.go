package replay

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/ensue-lsp/ensue/core/phrase"
)

// maxPrinted is how many lines of each side of a hunk are printed.
const maxPrinted = 12

var (
	bold  = color.New(color.Bold).SprintFunc()
	faint = color.New(color.Faint).SprintFunc()
)

// A printer writes for a terminal. All that comes from a repository passes through [phrase.Printable].
type printer struct{ strings.Builder }

func (p *printer) linef(indent int, format string, args ...any) {
	p.WriteString(strings.Repeat(" ", indent) + fmt.Sprintf(format, args...) + "\n")
}

// Where names the place of a hunk.
func (h Hunk) Where() string { return fmt.Sprintf("%s:%d", phrase.Printable(h.Path), h.Line) }

// A DiffLine is one line of a hunk, for a reader.
type DiffLine struct{ Sign, Text string }

// Diff returns the lines of a hunk.
func (h Hunk) Diff() []DiffLine {
	var lines []DiffLine
	side := func(sign string, texts []string) {
		for _, t := range texts[:min(len(texts), maxPrinted)] {
			lines = append(lines, DiffLine{sign, phrase.Printable(strings.TrimRight(t, "\r\n"))})
		}
		if len(texts) > maxPrinted {
			lines = append(lines, DiffLine{" ", "… " + phrase.Count(len(texts)-maxPrinted, "more line")})
		}
	}
	if h.Jump {
		side(" ", h.Old)
		return lines
	}
	side("-", h.Old)
	side("+", h.New)
	return lines
}

// Print returns the lines of a hunk in colour, where the output is a terminal.
func (h Hunk) Print(indent int) string {
	var p printer
	for _, l := range h.Diff() {
		paint := map[string]color.Attribute{"-": color.FgRed, "+": color.FgGreen, " ": color.Faint}[l.Sign]
		p.linef(indent, "%s", color.New(paint).Sprint(l.Sign+" "+l.Text))
	}
	return p.String()
}

// Verdict says how a guess fared.
func (g Guess) Verdict() string {
	switch {
	case g.Exact:
		return "right"
	case g.Jump && g.Right:
		return "right place"
	case g.Right:
		return "part of a hunk"
	case g.Found:
		return "right place, another text"
	}
	return "not in the commit"
}

func (p *printer) step(s Step, limit int) {
	p.WriteString(s.Made.Print(4))
	if len(s.Guesses) == 0 {
		p.linef(2, "%s", faint("ensue is silent."))
	}
	for _, g := range s.Guesses[:min(len(s.Guesses), limit)] {
		verdict := color.YellowString(g.Verdict())
		if g.Right {
			verdict = color.GreenString(g.Verdict())
		}
		p.linef(2, "ensue suggests %s: %s", bold(g.Where()), verdict)
		p.linef(4, "%s", faint(fmt.Sprintf("%s, %.0f%%: %s", phrase.Printable(g.Source), 100*g.Confidence, phrase.Printable(g.Reason))))
		p.WriteString(g.Print(4))
	}
}

// Title names a commit.
func (r Result) Title() string {
	return phrase.Printable(fmt.Sprintf("%s %.10s %s", r.Repo, r.Commit, r.Subject))
}

// PrintSteps writes what was made and suggested at each step of one commit.
func PrintSteps(w io.Writer, r Result) error {
	var p printer
	p.linef(0, "%s (%s, %s mode)", bold(r.Title()), phrase.Count(r.Hunks, "hunk"), r.Mode)
	for i, s := range r.Steps {
		p.linef(0, "\n%s the author edits %s", bold(fmt.Sprintf("%d/%d", i+1, r.Hunks)), bold(s.Made.Where()))
		p.step(s, len(s.Guesses))
	}
	_, err := fmt.Fprintln(w, p.String())
	return err
}

// PrintMisses writes each step that fell short, kind by kind.
func PrintMisses(w io.Writer, report Report) error {
	var p printer
	for _, kind := range report.Misses {
		p.linef(0, "%s", bold(fmt.Sprintf("== %s mode, %s: %d", report.Mode, kind.Kind, kind.Count)))
		for _, r := range report.Results {
			for _, s := range r.Steps {
				if s.Miss() != kind.Kind {
					continue
				}
				p.linef(0, "\n%s\n  after %s", bold(r.Title()), s.Made.Where())
				if p.step(s, 1); s.Next != nil {
					p.linef(2, "the author edits %s", bold(s.Next.Where()))
					p.WriteString(s.Next.Print(4))
				}
			}
		}
		p.linef(0, "")
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// A Table is rows of cells, of which the first names the columns.
type Table [][]string

func row(cells ...any) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = phrase.Printable(fmt.Sprint(cell))
	}
	return texts
}

// Tables returns the figures by language and by source, and the counts of misses and skips.
func (r Report) Tables() []Table {
	languages := Table{strings.Fields("language commits steps failed match1 match3 match5 accept1 accept1_of10")}
	if r.Mode == Live {
		languages[0] = append(languages[0][:8], strings.Fields("precision precision_all precision_jumps noise noise_small cross_file")...)
	}
	languages[0] = append(languages[0], "ms_p50", "ms_p95")
	for _, f := range r.Languages {
		cells := []any{f.Language, f.Commits, f.Steps, f.Failed, f.Match1, f.Match3, f.Match5, f.Accept1, f.Accept1Of10}
		if r.Mode == Live {
			cells = append(cells[:8], f.Precision, f.PrecisionAll, f.PrecisionJumps, f.Noise, f.NoiseSmall, f.CrossFile)
		}
		languages = append(languages, row(append(cells, f.MillisP50, f.MillisP95)...))
	}
	sources := Table{strings.Fields("source texts right exact jumps jumps_right accept1")}
	for _, f := range r.Sources {
		sources = append(sources, row(f.Source, f.Texts, f.Right, f.Exact, f.Jumps, f.JumpsRight, f.Accept1))
	}
	misses, skipped := Table{{"miss", "steps"}}, Table{{"skipped because", "commits"}}
	for _, t := range r.Misses {
		misses = append(misses, row(t.Kind, t.Count))
	}
	for _, t := range r.Skipped {
		skipped = append(skipped, row(t.Kind, t.Count))
	}
	var tables []Table
	for _, t := range []Table{languages, sources, misses, skipped} {
		if len(t) > 1 {
			tables = append(tables, t)
		}
	}
	return tables
}

// Footnote says which files took no part, or is "".
func (r Report) Footnote() string {
	if r.LeftOut == 0 {
		return ""
	}
	return "Left out as binary, not UTF-8, new or deleted: " + phrase.Count(r.LeftOut, "file") + "."
}

// PrintFigures writes the tables of a report.
func PrintFigures(w io.Writer, report Report) error {
	var p printer
	p.linef(0, "%s", bold(fmt.Sprintf("%s mode, in percent", report.Mode)))
	for _, table := range report.Tables() {
		columns := tabwriter.NewWriter(&p, 0, 0, 2, ' ', 0)
		for _, cells := range table {
			_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t"))
		}
		_ = columns.Flush() // into memory
		p.linef(0, "")
	}
	if note := report.Footnote(); note != "" {
		p.linef(0, "%s\n", note)
	}
	_, err := io.WriteString(w, p.String())
	return err
}
