package diagnostics

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file sees to the imports of a language with namespaces. There the declaration of a type says how to import it,
// so no other file need have done so. A using directive of C# names no type at all, and cannot be copied by name.

const (
	// So many files are read in search of a type's declaration, or of a directive for a whole project.
	maxHolders = 200
	// A directive stays if its namespace may have more files than this.
	maxNamespaceFiles = 300
)

// dotnetTypes has the much used types of those namespaces of .NET that no kind of project opens by itself.
var dotnetTypes = map[string]map[string]bool{
	"System.Collections.Concurrent":  text.Words("BlockingCollection ConcurrentBag ConcurrentDictionary ConcurrentQueue"),
	"System.Collections.Immutable":   text.Words("ImmutableArray ImmutableDictionary ImmutableHashSet ImmutableList"),
	"System.Collections.ObjectModel": text.Words("ObservableCollection ReadOnlyCollection ReadOnlyDictionary"),
	"System.Diagnostics":             text.Words("Debugger ProcessStartInfo Stopwatch"),
	"System.Globalization":           text.Words("CultureInfo DateTimeStyles NumberStyles"),
	"System.Net":                     text.Words("HttpStatusCode IPAddress IPEndPoint WebUtility"),
	"System.Reflection":              text.Words("BindingFlags ConstructorInfo FieldInfo MethodInfo PropertyInfo"),
	"System.Security.Cryptography":   text.Words("HMACSHA256 RandomNumberGenerator SHA256"),
	"System.Text":                    text.Words("StringBuilder UTF8Encoding"),
	"System.Text.Json":               text.Words("JsonDocument JsonElement JsonSerializerOptions"),
	"System.Text.RegularExpressions": text.Words("Regex RegexOptions"),
}

func (q *inquiry) followNamespaces(ctx context.Context, r sdk.Revision) error {
	opens := r.Now.Language.Has(sdk.UsingDirectives)
	if !opens && !r.Now.Language.Has(sdk.GlobalFallback) {
		return nil
	}
	// Outside any namespace, to import a global name only earns a warning.
	q.borrowed = slices.DeleteFunc(q.borrowed, func(b *borrowedImport) bool {
		return b.path == r.Now.Path && b.from.Target == "" && r.Now.Facts.Package == ""
	})
	for _, u := range newNames(r) {
		if err := q.importType(ctx, r, u); err != nil {
			return err
		}
	}
	if opens {
		return q.removeDirectives(ctx, r)
	}
	return nil
}

// importType offers the import for a new name, if nothing in sight has it and one namespace has such a type.
func (q *inquiry) importType(ctx context.Context, r sdk.Revision, u sdk.Use) error {
	f, name := r.Now, u.In(r.Now.Text)
	if !(need{name: name}).isCapitalised() || q.borrowedFor(nameIn{f.Path, name}) != nil {
		return nil
	}
	if declared, err := q.declared(ctx, f, u); declared || err != nil {
		return err
	}
	namespaces, err := q.namespacesWith(ctx, f, u)
	if err != nil || len(namespaces) != 1 {
		return err
	}
	from := importFrom(f, namespaces[0], name)
	change, fits := imports.Add(f, from, u.Start)
	isOffered := slices.ContainsFunc(q.borrowed, func(b *borrowedImport) bool {
		return b.path == f.Path && b.from.Alone == from.Alone
	})
	if !fits || isOffered {
		return nil
	}
	e, _ := r.EditAt(u.Span)
	s := sdk.Suggestion{
		Change: sdk.Change{Path: f.Path, Change: change}, Confidence: importKnown, Cause: e.ID,
		Group:  "imports of " + f.Path,
		Reason: fmt.Sprintf("%s is used in %s, and declared in %s", name, f.Where(u.Start), namespaces[0]),
	}
	if f.Language.Has(sdk.UsingDirectives) && !standsForType(f, u) { // it may be a member that a library's class has
		s.Guess, s.Clues = true, evident()
	}
	q.borrowed = append(q.borrowed, &borrowedImport{
		nameIn: nameIn{f.Path, name}, from: choice{Source: from}, suggestions: []sdk.Suggestion{s},
	})
	return nil
}

// standsForType reports whether a name follows new, is the type of a declaration, or lies in a class without a base.
func standsForType(f *sdk.File, u sdk.Use) bool {
	class := f.Facts.Enclosing(u.Start, sdk.Type)
	return class == nil || len(class.Supers) == 0 || strings.HasSuffix(f.Text[:u.Start], "new ") ||
		slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool { return d.Type.Contains(u.Span) })
}

func importFrom(f *sdk.File, namespace, name string) imports.Source {
	separator := f.Language.Modules.PackageSeparator
	i := &sdk.Import{
		Module: namespace, Target: strings.ReplaceAll(namespace, separator, "/"), Alone: "using " + namespace + ";",
	}
	if f.Language.Has(sdk.GlobalFallback) {
		i.Name, i.Symbol = name, name
		i.Alone = "use " + strings.TrimPrefix(namespace+separator+name, separator) + ";"
	}
	return imports.Source{Import: i, File: f, Written: namespace}
}

// namespacesWith returns the namespaces that have a type for a use, and that its file would have to import it from.
func (q *inquiry) namespacesWith(ctx context.Context, f *sdk.File, u sdk.Use) ([]string, error) {
	name := f.NameOf(&u)
	keywords := strings.Join(f.Language.TypeKeywords, "|")
	declares := regexp.MustCompile(`\b(` + keywords + `)\s+` + regexp.QuoteMeta(name) + `\b`)
	files, _, err := q.filesMatching(ctx, f, []string{name}, declares, maxHolders)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, o := range files {
		for _, d := range o.Facts.Decls {
			if d.Name == name && d.Kind == sdk.Type && d.Scope == 0 && !d.Private && sdk.ShareSort(d.Sorts, u.Sorts) &&
				len(o.Facts.Namespaces) == 0 && (q.IsTest(f) || !q.IsTest(o)) {
				found = append(found, o.Facts.Package)
			}
		}
	}
	slices.Sort(found)
	if found = slices.Compact(found); len(found) > 0 || !f.Language.Has(sdk.UsingDirectives) {
		return found, nil
	}
	for namespace, types := range dotnetTypes {
		if !types[name] {
			continue
		}
		if isOpen, err := q.isOpen(ctx, f, namespace); isOpen || err != nil {
			return nil, err
		}
		return []string{namespace}, nil
	}
	return nil, nil
}

// filesMatching parses those of the nearest files with some words whose text matches a pattern. It also reports
// whether it has looked at all that have the words.
func (q *inquiry) filesMatching(
	ctx context.Context, near *sdk.File, words []string, pattern *regexp.Regexp, limit int,
) ([]*sdk.File, bool, error) {
	hits, err := q.Search(ctx, sdk.Query{Words: words, Near: near.Path, Limit: limit})
	if err != nil {
		return nil, false, err
	}
	texts, err := q.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths})
	if err != nil {
		return nil, false, err
	}
	question := sdk.FilesQuestion{Facts: true}
	for _, o := range texts {
		if pattern.MatchString(o.Text) {
			question.Paths = append(question.Paths, o.Path)
		}
	}
	files, err := q.Files(ctx, question)
	return files, len(hits[0].Paths) < limit, err
}

// isOpen reports whether a file has a directive for a namespace, or a file in a folder above it has a global one.
func (q *inquiry) isOpen(ctx context.Context, f *sdk.File, namespace string) (bool, error) {
	if slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool { return i.Module == namespace }) {
		return true, nil
	}
	global := regexp.MustCompile(`global\s+using\s+(global::)?` + regexp.QuoteMeta(namespace) + `\s*;`)
	files, _, err := q.filesMatching(ctx, f, append(strings.Split(namespace, "."), "global"), global, maxHolders)
	return slices.ContainsFunc(files, func(o *sdk.File) bool {
		folder := strings.TrimSuffix(filepath.Dir(o.Path), string(filepath.Separator)+"Properties")
		return strings.HasPrefix(f.Path, folder+string(filepath.Separator))
	}), err
}

// implicitCalls are the methods that the compiler calls though the code does not name them.
var implicitCalls = text.Words(`Add Deconstruct GetAsyncEnumerator GetAwaiter GetEnumerator GetPinnableReference
	Cast GroupBy GroupJoin Join OrderBy Select SelectMany Where`)

// removeDirectives offers to remove each directive whose namespace the edits have stopped using. Only of the project's
// own namespaces is all known that they give.
func (q *inquiry) removeDirectives(ctx context.Context, r sdk.Revision) error {
	f := r.Now
	present := text.Words(f.Text)
	lost := map[string]sdk.Edit{}
	for _, e := range r.Edits {
		for word := range text.Words(e.Before) {
			isRenamed := slices.ContainsFunc(e.Swaps(), func(s sdk.Swap) bool { return s.Old == word && s.Alone })
			if !present[word] && text.IsName(word) && (need{name: word}).isCapitalised() && !isRenamed {
				lost[word] = e
			}
		}
	}
	product, _, _ := strings.Cut(f.Facts.Package, ".")
	for k := range f.Facts.Imports {
		i := &f.Facts.Imports[k]
		if len(lost) == 0 || i.Alone != "using "+i.Module+";" || !strings.HasPrefix(i.Module+".", product+".") ||
			product == "System" || product == "Microsoft" {
			continue
		}
		given, err := q.namesIn(ctx, f, i.Module)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(given, func(name string) bool { return lost[name].ID != 0 })
		isNeeded := slices.ContainsFunc(given, func(name string) bool { return present[name] || implicitCalls[name] })
		if at < 0 || isNeeded || !imports.OwnsLines(f, i.Statement) {
			continue
		}
		e := lost[given[at]]
		q.found = append(q.found, sdk.Suggestion{
			Change:     sdk.Change{Path: f.Path, Change: imports.DeleteLines(f, i.Statement)},
			Confidence: importUnused, Cause: e.ID, Group: "imports of " + f.Path,
			Reason: fmt.Sprintf("the last use of %s went in %s", i.Module, f.Where(e.Span.Start)),
		})
	}
	return nil
}

// namesIn returns the types and the extension methods of a namespace, in all their spellings, or none if it cannot
// tell them all.
func (q *inquiry) namesIn(ctx context.Context, f *sdk.File, namespace string) ([]string, error) {
	parts := strings.Split(namespace, ".")
	declares := regexp.MustCompile(`\bnamespace\s+([\w.]+\.)?` + regexp.QuoteMeta(parts[len(parts)-1]) + `\s*[;{\n/]`)
	files, isAll, err := q.filesMatching(ctx, f, append(parts, "namespace"), declares, maxNamespaceFiles)
	if !isAll || err != nil {
		return nil, err
	}
	var names []string
	for _, o := range files {
		if o.Facts.Package != namespace && len(o.Facts.Namespaces) == 0 {
			continue
		}
		if o.Facts.Errors > 0 {
			return nil, nil
		}
		for _, d := range o.Facts.Decls {
			if d.Kind == sdk.Type && d.Scope == 0 || len(d.Params) > 0 && d.Params[0].Kind == sdk.Receiver {
				names = append(names, f.Language.Forms(d.Name)...)
			}
		}
	}
	return names, nil
}
