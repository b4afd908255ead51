package policy

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func rankerSays(confidence float64) suggest.Score { return suggest.Score{Right: confidence} }

func TestEachKindHasItsThreshold(t *testing.T) {
	for _, c := range []struct {
		name      string
		candidate suggest.Scored
		user      float64
		want      float64
	}{
		{"a deduction", deduction(1, "x", 0), 0, 0.3},
		{"a ranked deduction", deduction(1, "x", 0, ranked), 0, 0.3},
		{"a guess without the ranker", guess(1, "x", 0), 0, 0.3},
		{"a ranked guess", guess(1, "x", 0, ranked), 0, 0.38},
		{"a model's text", guess(1, "x", 0, ranked, byModel), 0, 0.38},
		{"a composition's place", guess(1, "", 0, ranked, jump), 0, 0.38},
		{"the locator's place", guess(1, "", 0, ranked, jump, byModel), 0, 0.6},
		{"a deduction, by the user's setting", deduction(1, "x", 0), 0.8, 0.8},
		{"a guess, by the user's setting", guess(1, "x", 0, ranked), 0.1, 0.1},
		{"the locator's place, by the user's setting", guess(1, "", 0, ranked, jump, byModel), 0.1, 0.1 + 0.9*0.22/0.62},
	} {
		p := Default()
		p.UserThreshold = c.user
		above, below := c.candidate, c.candidate
		above.Confidence = c.want + 0.001
		below.Confidence = c.want - 0.001
		if !p.Shows(above) || p.Shows(below) {
			t.Errorf("%s needs %v, want %v", c.name, p.Threshold(c.candidate), c.want)
		}
	}
}

func TestTheRankerDecidesOnGuessesAndNotOnDeductions(t *testing.T) {
	evident, expected := clue(sdk.Evident), clue(sdk.Expected)
	passedOver := func(c *suggest.Scored) { c.Passes = 1 }
	for _, c := range []struct {
		name      string
		candidate suggest.Scored
		score     suggest.Score
		bias      float64
		shown     bool
	}{
		{"a deduction that the ranker rejects", deduction(1, "x", 0.3), rankerSays(0), 0, true},
		{"a deduction of a distrusted source", deduction(1, "x", 0.3), rankerSays(0), -2, true},
		{"a weak deduction that the ranker likes", deduction(1, "x", 0.2), rankerSays(0.9), 0, false},
		{"a weak deduction that the server confirms", deduction(1, "x", 0.1, confirmed), rankerSays(0), 0, true},
		{"a sure guess that the ranker doubts", guess(1, "x", 1), rankerSays(0.37), 0, false},
		{"a weak guess that the ranker likes", guess(1, "x", 0.05), rankerSays(0.39), 0, true},
		{"a guess of a trusted source", guess(1, "x", 0.5), rankerSays(0.3), 0.5, true},
		{"a guess of a doubted source", guess(1, "x", 0.5), rankerSays(0.45), -0.5, false},
		{"a guess that the server confirms", guess(1, "x", 0.01, confirmed), rankerSays(0), -2, true},
		{"an evident guess", guess(1, "x", 0.5, evident), rankerSays(0.16), 0, true},
		{"an evident guess that is unlikely", guess(1, "x", 0.5, evident), rankerSays(0.14), 0, false},
		{"an evident guess at a likely place", guess(1, "x", 0.5, evident), suggest.Score{AtPlace: 0.3}, 0, true},
		{"an evident guess that its source doubts", guess(1, "x", 0.29, evident), rankerSays(0.2), 0, false},
		{"an evident guess of a doubted source", guess(1, "x", 0.5, evident), rankerSays(0.2), -1.4, true},
		{"an evident guess of a distrusted source", guess(1, "x", 0.5, evident), rankerSays(0.2), -1.5, false},
		{"an expected guess", guess(1, "x", 0.5, expected), rankerSays(0), 0, true},
		{"an expected guess that was passed over", guess(1, "x", 0.5, expected, passedOver), rankerSays(0), 0, false},
	} {
		p := Default()
		if scored := p.WithScore(c.candidate, c.score, c.bias); p.Shows(scored) != c.shown {
			t.Errorf("%s has the confidence %.3f; shown should be %v", c.name, scored.Confidence, c.shown)
		}
	}
}

func TestWithoutTheRankerOnlyAGuessFeelsTheBias(t *testing.T) {
	for _, c := range []struct {
		name      string
		candidate suggest.Scored
		want      float64
	}{
		{"a guess", guess(1, "x", 0.5), 0.25},
		{"a deduction", deduction(1, "x", 0.5), 0.5},
		{"a veto", deduction(1, "x", 0.5, veto), 0.5},
		{"a confirmed guess", guess(1, "x", 0.01, confirmed), 0.3},
	} {
		got := Default().WithoutRanker(c.candidate, -math.Log(3))
		if !near(got.Confidence, c.want) || got.Priority != got.Confidence {
			t.Errorf("%s has the confidence %v and the priority %v, want %v", c.name, got.Confidence, got.Priority, c.want)
		}
	}
}

func TestBeforeTheServerHasAnsweredOnlyWhatASourceVouchesForIsShown(t *testing.T) {
	lifted := func(c *suggest.Scored) { c.Prior = 0.1 }
	for _, c := range []struct {
		name      string
		candidate suggest.Scored
		shown     bool
	}{
		{"a deduction", deduction(1, "x", 0.9, ranked), true},
		{"a plausible guess", guess(1, "x", 0.9, ranked), true},
		{"a guess that is too weak anyway", guess(1, "x", 0.35, ranked), false},
		{"a guess that only the ranker has lifted", guess(1, "x", 0.9, ranked, lifted), false},
		{"a lifted guess that is confirmed", guess(1, "x", 0.9, ranked, lifted, confirmed), true},
		{"a model's text", guess(1, "x", 0.9, ranked, byModel), false},
	} {
		if Default().ShowsEarly(c.candidate) != c.shown {
			t.Errorf("%s: shown should be %v", c.name, c.shown)
		}
	}
}

func TestAWholeRightTextComesBeforeALikelierPlace(t *testing.T) {
	p := Default()
	whole := p.WithScore(guess(1, "x", 0.5), suggest.Score{Right: 0.5, Exact: 0.4, AtPlace: 0.5}, 0)
	place := p.WithScore(guess(3, "", 0.5, jump), suggest.Score{Right: 0.9, Exact: 0.4, AtPlace: 0.9}, 0)
	if !near(whole.Priority, 1.3) || !near(place.Priority, 0.9) {
		t.Errorf("the text has the priority %v, and the place %v", whole.Priority, place.Priority)
	}
}

func TestASureGuessFadesWhenItIsPassedOverTwice(t *testing.T) {
	p := Default()
	for passes, shown := range []bool{true, true, false} {
		if prior := p.Prior(1, passes); prior >= p.Plausible != shown {
			t.Errorf("after %d passes the prior is %v", passes, prior)
		}
	}
}

func TestTheChanceOfATextGivenItsPlaceIsSmoothed(t *testing.T) {
	for _, c := range []struct {
		score suggest.Score
		want  float64
	}{
		{suggest.Score{Exact: 0.49, AtPlace: 0.95}, 0.5},
		{suggest.Score{}, 0.2},
		{suggest.Score{Exact: 0.9, AtPlace: 0.1}, 1},
	} {
		candidate := guess(1, "x", 0.5, ranked)
		candidate.Score = c.score
		if got := Default().ChanceGivenPlace(candidate); !near(got, c.want) {
			t.Errorf("%+v gives %v, want %v", c.score, got, c.want)
		}
	}
}

func TestASurpriseMovesTheBiasMost(t *testing.T) {
	for _, c := range []struct {
		confidence float64
		accepted   bool
		want       float64
	}{{0.4, true, 0.3}, {1, true, 0}, {0.4, false, -0.2}, {1, false, -0.5}} {
		if got := Default().LearnBias(-1, c.confidence, c.accepted); !near(got+1, c.want) {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestTheBiasFollowsTheUserWithinItsBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := Default()
		bias := 0.0
		for range 50 {
			accepted := rapid.Bool().Draw(t, "accepted")
			confidence := rapid.Float64Range(0, 1).Draw(t, "confidence")
			for range rapid.IntRange(1, 10).Draw(t, "times") {
				next := p.LearnBias(bias, confidence, accepted)
				if math.Abs(next) > p.MaxBias || accepted && next < bias || !accepted && next > bias {
					t.Fatalf("the bias goes from %v to %v", bias, next)
				}
				bias = next
			}
			if biased := withBias(confidence, bias); biased < 0 || biased > 1+1e-9 {
				t.Fatalf("the confidence %v becomes %v", confidence, biased)
			}
		}
	})
}

func monotonic(confidences []float64) []float64 {
	all := make([]suggest.Scored, len(confidences))
	for i, confidence := range confidences {
		all[i].Confidence = confidence
	}
	MakeMonotonic(all)
	result := make([]float64, len(all))
	for i, c := range all {
		result[i] = c.Confidence
	}
	return result
}

func TestNeighboursThatRiseShareTheirMean(t *testing.T) {
	for _, c := range []struct{ given, want []float64 }{
		{nil, nil},
		{[]float64{0.9, 0.5, 0.5}, []float64{0.9, 0.5, 0.5}},
		{[]float64{0.9, 0.4, 0.6, 0.1}, []float64{0.9, 0.5, 0.5, 0.1}},
		{[]float64{0.5, 0.4, 0.9}, []float64{0.6, 0.6, 0.6}},
		{[]float64{0.6, 0.8, 0.2, 0.4}, []float64{0.7, 0.7, 0.3, 0.3}},
	} {
		if got := monotonic(c.given); !slices.EqualFunc(got, c.want, near) {
			t.Errorf("%v becomes %v, want %v", c.given, got, c.want)
		}
	}
}

// The isotonic regression has a closed form, which is too slow to serve: the least, over all blocks' beginnings, of
// the greatest mean over all their ends.
func TestMakeMonotonicIsTheIsotonicRegression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		given := rapid.SliceOfN(rapid.Float64Range(0, 1), 0, 12).Draw(t, "confidences")
		for i, got := range monotonic(given) {
			want := math.Inf(1)
			for start := range i + 1 {
				sum, greatest := 0.0, 0.0
				for end := start; end < len(given); end++ {
					sum += given[end]
					if end >= i {
						greatest = max(greatest, sum/float64(end+1-start))
					}
				}
				want = min(want, greatest)
			}
			if !near(got, want) {
				t.Fatalf("item %d is %v, want %v", i, got, want)
			}
		}
	})
}
