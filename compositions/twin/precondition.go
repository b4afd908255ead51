package twin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file recognises the lines with which a function checks or prepares before its work. They do not depend on
// the rest of its body, so a twin may need them although it is written quite differently.

// So many lines that the twin has too may come before a precondition.
const maxSharedStart = 4

var (
	// checkCall finds a statement that only checks: ensureOpen(), self._check_key(key), Objects.requireNonNull(key).
	checkCall = regexp.MustCompile(
		`^\s*(?:await )?(?:[\w$]+(?:\.|->|::))*_*` +
			`(?i:(?:debug_)?assert|check|ensure|require|validate|verify|throwIf)\w*!?[( ]`)
	stringLiteral = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	lockCall      = regexp.MustCompile(`(?:\b|R|Un|_)(?i:lock)\w*\(`)
	// assignment finds the target of a statement that sets or changes something.
	assignment = regexp.MustCompile(`^\s*([\w$.>\-\[\]]+?)(?:\s*[-+|]?=[^=]|\+\+|--)`)
	// forWriters finds the words of a check that only a function which changes something has to make.
	forWriters = regexp.MustCompile(`(?i)frozen|sealed|read.?only|writ(?:e?able)|mutable|modifiable`)
	// computedReturn finds a return that gives the result of a call, which is no refusal unless that is an
	// error or nothing.
	computedReturn = regexp.MustCompile(`\breturn\b.*\w\(`)
	makesError     = regexp.MustCompile(`(?i)err|reject|Ok\(\(\)\)`)
)

// accessors are the verbs of opposites that reach one thing, and so ask the same of their arguments.
var accessors = strings.Fields("get set put load store getitem setitem getattr setattr")

// isPrecondition reports whether the edit adds a guard, a lock or the tidying of an argument at a function's start.
func (s *site) isPrecondition() bool {
	return s.replaced.Empty() && s.isAfterSharedStart() && (s.isGuard() || s.takesLock() || s.tidiesArgument())
}

// isAfterSharedStart reports whether all the lines of the body before the edit, if there are any, are the twin's too.
func (s *site) isAfterSharedStart() bool {
	start := s.firstOfBody()
	if s.replaced.Start < start || s.replaced.Start > start+maxSharedStart || s.above < 1 {
		return false
	}
	return !slices.Contains(s.partner[start:s.replaced.Start], -1)
}

func (s *site) adds(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(s.added, func(l line) bool { return pattern.MatchString(l.content) })
}

// isGuard reports whether the new lines refuse to go on under some condition. A fast path, which returns what it has
// worked out, is no guard.
func (s *site) isGuard() bool {
	has := func(words ...string) bool {
		return slices.ContainsFunc(s.added, func(l line) bool {
			return slices.ContainsFunc(l.tokens, func(token string) bool { return slices.Contains(words, token) })
		})
	}
	isFastPath := slices.ContainsFunc(s.added, func(l line) bool {
		return computedReturn.MatchString(l.content) && !makesError.MatchString(l.content)
	})
	leaves := has("if") && has("return", "raise", "throw", "panic", "bail")
	return leaves && !isFastPath || checkCall.MatchString(s.added[0].content)
}

func (s *site) takesLock() bool {
	return len(s.added) <= 2 && s.adds(lockCall) && !lockCall.MatchString(s.twin.source())
}

// tidiesArgument reports whether the edit is like key = key.strip().
func (s *site) tidiesArgument() bool {
	match := assignment.FindStringSubmatch(strings.TrimPrefix(strings.TrimSpace(s.added[0].content), "let "))
	return len(s.added) == 1 && match != nil && s.isParameter(match[1])
}

// setsMember reports whether the new lines change the object, as self.dirty = True does. Its opposite seldom does.
func (s *site) setsMember() bool {
	return slices.ContainsFunc(s.added, func(l line) bool {
		match := assignment.FindStringSubmatch(l.content)
		return match != nil && !s.isParameter(match[1])
	})
}

// sharesPrecondition reports whether the twin is of a kind that needs the same precondition.
func (s *site) sharesPrecondition() bool {
	switch {
	case s.renamesParameter() && s.likeness() < alike && !slices.Equal(s.signature(), s.twin.signature()) &&
		!s.areAccessors():
		return false // only its position says that the twin's parameter is the same thing
	case s.kinship == namesake:
		return s.isCloseSibling() && (s.testsArgument() || s.Path == s.twin.file.Path && s.testsOneFlag())
	case s.kinship != opposite || s.holdsOneWay():
		return false
	}
	return s.areAccessors() || s.isGuard() && s.testsOneFlag()
}

func (s *site) renamesParameter() bool {
	return slices.ContainsFunc(s.added, func(l line) bool {
		return slices.ContainsFunc(l.tokens, func(token string) bool {
			return s.isParameter(token) && token != s.receiver() && s.names[token] != token
		})
	})
}

// areAccessors reports whether the twins are get and set, or the two halves of a property.
func (s *site) areAccessors() bool {
	own, other := text.DifferingParts(text.LowerParts(s.decl.Name), text.LowerParts(s.twin.decl.Name))
	isOther := func(verb string) bool { return !slices.Contains(accessors, verb) }
	return s.kinship == opposite && !slices.ContainsFunc(slices.Concat(own, other), isOther)
}

// testedNames returns the names in the first new line, without the receiver.
func (s *site) testedNames() []string {
	tokens := tokensOf(stringLiteral.ReplaceAllString(s.added[0].content, `""`))
	if end := slices.IndexFunc(tokens, func(t string) bool { return t == "return" || t == "throw" }); end >= 0 {
		tokens = tokens[:end]
	}
	return slices.DeleteFunc(slices.Clone(tokens), func(token string) bool {
		return !s.isName(token) || token == s.receiver() || slices.Contains(s.file.Language.Self, token)
	})
}

// testsArgument reports whether the guard asks something plain of an argument, as `if line.is_empty()` does. With more
// names it knows how its own type works.
func (s *site) testsArgument() bool {
	names := s.testedNames()
	others := slices.DeleteFunc(slices.Clone(names), s.isParameter)
	allowed := 1
	if checkCall.MatchString(s.added[0].content) { // Objects.requireNonNull
		allowed = 2
	}
	return len(others) < len(names) && len(others) <= allowed
}

// holdsOneWay reports whether the opposite would need another guard, or none. push refuses a full stack, and pop an
// empty one.
func (s *site) holdsOneWay() bool {
	isAboutSize := func(name string) bool {
		parts := text.LowerParts(name)
		return slices.Contains(parts, "full") || slices.Contains(parts, "empty")
	}
	return s.adds(forWriters) || s.testsWhatEitherSets() ||
		!s.areAccessors() && slices.ContainsFunc(s.testedNames(), isAboutSize)
}

// testsOneFlag reports whether the guard asks only if the object can be used, as `if self.closed` does.
func (s *site) testsOneFlag() bool {
	names := s.testedNames()
	return len(names) == 1 && !s.isParameter(names[0]) &&
		!slices.ContainsFunc(s.added[0].tokens, func(token string) bool { return strings.Contains("<= >= [", token) })
}

// testsWhatEitherSets reports whether the guard is about what the twins switch, as `if self.visible` in show is.
// The twin would need the reverse.
func (s *site) testsWhatEitherSets() bool {
	return s.isGuard() && slices.ContainsFunc(slices.Concat(s.lines, s.twin.lines), func(l line) bool {
		match := assignment.FindStringSubmatch(l.content)
		if match == nil || strings.HasSuffix(match[1], "]") {
			return false
		}
		target := onlyWords(tokensOf(match[1]))
		isMember := len(target) > 1 || len(target) == 1 && s.file.Language.Has(sdk.ImplicitSelf)
		if !isMember {
			return false
		}
		member := target[len(target)-1]
		return !s.isParameter(member) && slices.Contains(s.testedNames(), member)
	})
}
