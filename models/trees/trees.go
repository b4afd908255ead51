// Package trees evaluates the boosted decision trees that LightGBM has trained, and names the features of their rows.
package trees

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// A Model is a sum of decision trees. It is safe for concurrent use.
type Model struct {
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

// Parse reads a model's file, and refuses one that was trained on rows of another layout.
func Parse(content []byte, layout Layout) (*Model, error) {
	var file treesFile
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	if file.Layout != layout.Hash {
		return nil, fmt.Errorf("it was trained on the feature layout %s, but this program has %s: train it again",
			file.Layout, layout.Hash)
	}
	m := &Model{}
	for _, tree := range file.Trees {
		size := len(tree.Feature)
		if size == 0 || len(tree.Threshold) != size || len(tree.Left) != size || len(tree.Right) != size {
			return nil, errMalformed
		}
		firstNode, firstLeaf := int32(len(m.nodes)), int32(len(m.leaves))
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
			m.nodes = append(m.nodes, n)
		}
		m.roots = append(m.roots, firstNode)
		m.leaves = append(m.leaves, tree.Leaf...)
	}
	return m, nil
}

// Len returns the number of trees.
func (m *Model) Len() int { return len(m.roots) }

// Score returns the sum of all trees for a row.
func (m *Model) Score(features []float32) float32 { return m.PartialScore(features, 0, m.Len()) }

// Probability returns what a model for a binary label says of a row.
func (m *Model) Probability(features []float32) float32 { return Sigmoid(m.Score(features)) }

// PartialScore returns the sum of the trees from first up to end.
func (m *Model) PartialScore(features []float32, first, end int) float32 {
	var logit float32
	for _, at := range m.roots[first:end] {
		for at >= 0 {
			n := &m.nodes[at]
			side := 0
			if features[n.feature] > n.threshold {
				side = 1
			}
			at = n.children[side]
		}
		logit += m.leaves[^at]
	}
	return logit
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }
