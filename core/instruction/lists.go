package instruction

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the edits that add or remove something: an argument, a parameter or a line.

// A list is the arguments of a call or the parameters of a function.
type list struct {
	owner string    // the function's name
	span  text.Span // with its brackets
	items []text.Span
	names []string // of each item: its keyword, or the parameter's name
}

// lists returns those in the lines that belong to a function, or all if it is "".
func (s selection) lists(function string) []list {
	var all []list
	for _, call := range s.Facts.Calls {
		l := list{owner: call.Name.In(s.Text), span: call.ArgList}
		for _, arg := range call.Args {
			l.items = append(l.items, arg.Span)
			l.names = append(l.names, arg.Keyword)
		}
		all = append(all, l)
	}
	for _, decl := range s.Facts.Decls {
		l := list{owner: decl.Name, span: decl.ParamList}
		for _, param := range decl.Params {
			l.items = append(l.items, param.Span)
			l.names = append(l.names, param.Name)
		}
		all = append(all, l)
	}
	function = strings.TrimSuffix(function[strings.LastIndex(function, ".")+1:], "()")
	return slices.DeleteFunc(all, func(l list) bool {
		hasBrackets := strings.HasPrefix(l.span.In(s.Text), "(")
		return !hasBrackets || !s.lines.Contains(l.span) || function != "" && l.owner != function
	})
}

func (s selection) relist(l list, items []text.Item) (text.Change, error) {
	change, ok := text.Relist(s.Text, l.span.Inside(), l.items, items)
	if !ok {
		return change, errors.New("a comment in the list would be lost")
	}
	return text.Narrow(s.Text, change), nil
}

func (s selection) removeItem(o operands) ([]text.Change, error) {
	var changes []text.Change
	for _, l := range s.lists(o["CALLEE"]) {
		kept := slices.DeleteFunc(text.ItemsOf(s.Text, l.items), func(item text.Item) bool {
			return item.Text == o["OLD"] || l.names[item.Was] == o["OLD"]
		})
		if len(kept) == len(l.items) {
			continue
		}
		change, err := s.relist(l, kept)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	if len(changes) == 0 {
		return nil, fmt.Errorf("these lines have no argument or parameter `%s`", o["OLD"])
	}
	return changes, nil
}

func (s selection) addItem(o operands) ([]text.Change, error) {
	var changes []text.Change
	for _, l := range s.lists(o["CALLEE"]) {
		at := len(l.items)
		if strings.EqualFold(o["POSITION"], "first") {
			at = 0
		}
		items := slices.Insert(text.ItemsOf(s.Text, l.items), at, text.Item{Text: o["NEW"], Was: -1})
		change, err := s.relist(l, items)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	if len(changes) == 0 {
		return nil, fmt.Errorf("these lines have no call or declaration of `%s`", o["CALLEE"])
	}
	return changes, nil
}

func (s selection) removeLines(o operands) ([]text.Change, error) {
	var lines []text.Span
	for _, place := range s.find(unquoted(o["OLD"])) {
		lines = append(lines, text.WholeLines(s.Text, place))
	}
	if len(lines) == 0 {
		return nil, missing(o["OLD"])
	}
	return replaced(slices.Compact(lines), ""), nil
}
