package sdk

import "slices"

// An EditLabel says what kind of change an edit is, as `ensue label` would. docs/labelling.md lists the types and the attributes.
type EditLabel struct {
	Type string
	// These are set for a rename and for a retype.
	Kind, Name, Old, New string
}

// Labelled returns the trigger that holds while a recent edit has a label of some type, such as "logging".
func Labelled(labelType string) Trigger { return Trigger("label:" + labelType) }

// Is reports whether e has a label of some type.
func (e Edit) Is(labelType string) bool {
	return slices.ContainsFunc(e.Labels, func(l EditLabel) bool { return l.Type == labelType })
}

// The most telling first.
var nouns = [][2]string{
	{"rename", "rename"}, {"retype", "change of type"}, {"logging", "change of logging"}, {"error_handling", "change of error handling"},
	{"output_handling", "change of output"}, {"external_interface_change", "change of interface"}, {"internal_interface_change", "change of interface"},
}

// Noun names e for a reason, by its labels: "rename", "change of logging", or just "edit".
func (e Edit) Noun() string {
	for _, noun := range nouns {
		if e.Is(noun[0]) {
			return noun[1]
		}
	}
	return "edit"
}
