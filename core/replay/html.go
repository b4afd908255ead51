package replay

import (
	_ "embed"
	"html/template"
	"io"
)

//go:embed report.html
var page string

var pageTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"percent": func(share float64) int { return int(100*share + 0.5) },
	"accepted": func(r Result) (n int) {
		for _, s := range r.Steps {
			if len(s.Guesses) > 0 && s.Guesses[0].Exact {
				n++
			}
		}
		return n
	},
}).Parse(page))

// WriteHTML writes one page that needs no other file, with the figures and every step.
func WriteHTML(w io.Writer, reports []Report) error { return pageTemplate.Execute(w, reports) }
