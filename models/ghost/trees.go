package ghost

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// trees is a sum of decision trees that LightGBM has trained for a binary label.
type trees struct {
	roots  []int32
	nodes  []node
	leaves []float32
}

// A node's children are indexes into the nodes, or the complements of indexes into the leaves.
type node struct {
	feature   int32
	threshold float32
	children  [2]int32 // for a value up to the threshold, and for a greater one
}

// treesFile is the format that the trainer writes. Within a tree, children are numbered as in a node.
type treesFile struct {
	Layout string `json:"layout"`
	Trees  []struct {
		Feature   []int32   `json:"feature"`
		Threshold []float32 `json:"threshold"`
		Left      []int32   `json:"left"`
		Right     []int32   `json:"right"`
		Leaf      []float32 `json:"leaf"`
	} `json:"trees"`
}

var errMalformed = errors.New("a tree is malformed")

func parseTrees(content []byte, layout Layout) (*trees, error) {
	var file treesFile
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	if file.Layout != layout.Hash {
		return nil, fmt.Errorf("it was trained on the feature layout %s, but this program has %s: train it again",
			file.Layout, layout.Hash)
	}
	t := &trees{}
	for _, tree := range file.Trees {
		size := len(tree.Feature)
		if size == 0 || len(tree.Threshold) != size || len(tree.Left) != size || len(tree.Right) != size {
			return nil, errMalformed
		}
		firstNode, firstLeaf := int32(len(t.nodes)), int32(len(t.leaves))
		for i, feature := range tree.Feature {
			n := node{feature: feature, threshold: tree.Threshold[i]}
			for side, child := range [2]int32{tree.Left[i], tree.Right[i]} {
				switch {
				case feature < 0 || int(feature) >= len(layout.Features):
					return nil, errMalformed
				case int(child) > i && int(child) < size:
					n.children[side] = firstNode + child
				case child < 0 && int(^child) < len(tree.Leaf):
					n.children[side] = ^(firstLeaf + ^child)
				default:
					return nil, errMalformed
				}
			}
			t.nodes = append(t.nodes, n)
		}
		t.roots = append(t.roots, firstNode)
		t.leaves = append(t.leaves, tree.Leaf...)
	}
	return t, nil
}

const (
	// After this many trees, the sum for a hopeless candidate is already below hopelessLogit.
	decisiveTrees = 40
	hopelessLogit = -3.5
)

func (t *trees) probability(features []float32) float32 { return sigmoid(t.sum(t.roots, features)) }

// quickProbability is exact for any likely candidate, and rough for the others, which are most.
func (t *trees) quickProbability(features []float32) float32 {
	first := min(decisiveTrees, len(t.roots))
	logit := t.sum(t.roots[:first], features)
	if logit > hopelessLogit {
		logit += t.sum(t.roots[first:], features)
	}
	return sigmoid(logit)
}

func (t *trees) sum(roots []int32, features []float32) float32 {
	var logit float32
	for _, at := range roots {
		for at >= 0 {
			n := &t.nodes[at]
			side := 0
			if features[n.feature] > n.threshold {
				side = 1
			}
			at = n.children[side]
		}
		logit += t.leaves[^at]
	}
	return logit
}

func sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }
