package suggest

// MaxRewrites is how many texts a rewrite gives at most.
const MaxRewrites = 10

// A Rewrite is a new text for lines that the user has chosen.
type Rewrite struct {
	Text       string  `json:"newText"`
	Confidence float64 `json:"confidence"`
	Source     string  `json:"source"`
}

// Rewrites are the texts for some lines, best first.
type Rewrites struct {
	Candidates []Rewrite `json:"candidates"`
	// Trouble says why the generator or the endpoint gave nothing.
	Trouble string `json:"trouble,omitempty"`
}
