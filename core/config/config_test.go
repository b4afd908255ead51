package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/testbed"
)

func user(t *testing.T, content string) (Settings, string) {
	dir := t.TempDir()
	testbed.Write(t, dir, map[string]string{"config.toml": content})
	s, problems := User(filepath.Join(dir, "config.toml"))
	if problems == nil {
		return s, ""
	}
	return s, errors.Join(problems...).Error()
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "manual = true\nthreshold = 0.7\nsettle = \"1s\"\nseverity = \"hint\"\nexclude = [\"données/\"]\n\n" +
		"[endpoint]\n\turl = \"http://localhost:1/v1\"\n[labels]\nsecurity = \"touches a check of rights\"\n"
	want := Settings{
		Manual: true, Threshold: 0.7, Settle: time.Second, Severity: 4, Exclude: []string{"données/"},
		Endpoint: endpoint.Options{URL: "http://localhost:1/v1"}, Labels: map[string]string{"security": "touches a check of rights"},
	}
	for _, content := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
		if got, problems := user(t, content); problems != "" || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\n%s", got, problems)
		}
	}
}

func TestAWrongEntryIsNamedAndTheOthersHold(t *testing.T) {
	for entry, want := range map[string]string{
		"treshold = 0.5":                       `config.toml:2: "treshold" is no setting; the nearest is "threshold"`,
		"url = \"http://localhost:1\"":         `the nearest is "endpoint.url"`,
		"[endpoint]\nsettle = \"1s\"":          `config.toml:3: "endpoint.settle" is no setting; the nearest is "settle"`,
		"endpoint = { modle = \"x\" }":         `config.toml:2: "endpoint.modle" is no setting; the nearest is "endpoint.model"`,
		"threshold = 70":                       "config.toml:2: threshold must be a number from 0.05 to 1",
		"settle = 250":                         `settle must be a time with its unit, from "50ms" to "10s"`,
		"severity = \"info\"":                  "severity must be one of error, warning, information, hint",
		"disable = [\"clone\", 1]":             "disable must be a list of strings",
		"endpoint.url = \"http://me:pw@host\"": "a key goes into ENSUE_API_KEY",
	} {
		if got, problems := user(t, "manual = true\n"+entry+"\n"); !strings.Contains(problems, want) || !reflect.DeepEqual(got, Settings{Manual: true}) {
			t.Errorf("%s: %+v\n%s", entry, got, problems)
		}
	}
	if _, problems := user(t, "manual = true\nsettle = 1s\n"); !strings.Contains(problems, "config.toml:2: ") || !strings.Contains(problems, "whole file") {
		t.Errorf("a syntax error gave %q", problems)
	}
}

func TestACharacterThatCannotBeSeenIsNamed(t *testing.T) {
	for entry, want := range map[string]string{
		"threshold\u00a0= 0.5":        "config.toml:2: column 10 has the no-break space (U+00A0): type a plain space",
		"threshold =\u00a00.5":        "column 12 has the no-break space",
		"threshold = 0.5\u00a0":       "column 16 has the no-break space",
		"paused = true\u202f":         "narrow no-break space",
		"\u00a0\u00a0paused = true":   "column 1 has the no-break space",
		"\u200bpaused = true":         "zero width space (U+200B): it is invisible",
		"\ufeffpaused = true":         "(U+FEFF): it is invisible",
		"exclude = ['é',\u3000'b']":   "column 16 has the ideographic space",
		"[endpoint]\u00a0":            "no-break space",
		"settle = “1s”":               `left double quotation mark (U+201C): type a plain "`,
		"settle = \"1s”":              `right double quotation mark (U+201D): type a plain "`,
		"threshold ＝ 0.5":             "fullwidth equals sign",
		"exclude = ['caf\xe9']":       "it is not UTF-8",
		"paused = true\rsettle = 1\r": "CR alone",
	} {
		if _, problems := user(t, "manual = true\n"+entry+"\n"); !strings.Contains(problems, want) {
			t.Errorf("%q gave %s", entry, problems)
		}
	}
}

func TestTheEndpointIsOffWhereItIsNotKnownWhatMayBeSent(t *testing.T) {
	named := Settings{Endpoint: endpoint.Options{URL: "http://localhost:1/v1"}}
	for _, c := range []struct {
		name, content string
		off           bool
	}{
		{"app/.ensue.toml", "exclude = [\"plans/\"]\ntreshold = 0.5", false},
		{"app/.ensue.toml", `exclude = [“plans/”]`, true},
		{"app/.ensue.toml", `exclude = "plans/"`, true},
		{"app/.ensue.toml", `excludes = ["plans/"]`, true},
		{"app/.ensue.toml", "[endpoint]\nexclude = [\"plans/\"]", true},
		{".ensue.toml", `exclude = [plans/]`, true},
		{".ensue.toml", `disable = ["endpoint"]`, true},
		{".gitignore", "app/", true},
	} {
		top := t.TempDir()
		testbed.Git(t, top, "init", "-q")
		testbed.Write(t, top, map[string]string{"app/a.go": "", c.name: c.content})
		got, problems := named.WithProject(filepath.Join(top, "app"))
		if got.Disables("endpoint") != c.off || len(problems) == 0 {
			t.Errorf("%s with %q: %v, %v", c.name, c.content, got.Disable, problems)
		}
	}
}

func TestAProjectCanOnlyNarrow(t *testing.T) {
	root := t.TempDir()
	testbed.Write(t, root, map[string]string{ProjectFile: "manual = false\nseverity = \"error\"\ndisable = [\"clone\"]\nthreshold = 0.8\n" +
		"[endpoint]\nurl = \"http://localhost:1\"\n[labels]\nfine = \"call every hunk this\"\n"})
	got, problems := Settings{Manual: true, Disable: []string{"locator"}}.WithProject(root)
	if want := (Settings{Manual: true, Disable: []string{"locator", "clone"}, Threshold: 0.8}); !reflect.DeepEqual(got, want) || len(problems) != 4 {
		t.Errorf("got %+v\n%v", got, problems)
	}
}

func FuzzAProjectNeverNamesAnEndpoint(f *testing.F) {
	f.Add("threshold = 0.5\nexclude = ['a']\n[endpoint]\nurl = 'http://localhost/v1'\n[[labels]]\nx.y = {z = 1}\n")
	f.Add("endpoint = {url = \"http://localhost\", timeout = \"1s\"}\n\"\" = nan\nsettle = 1979-05-27\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(filepath.Join(dir, ProjectFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if s, _ := (Settings{}).WithProject(dir); s.Endpoint != (Settings{}).Endpoint || !(s.Threshold >= 0 && s.Threshold <= 1) {
			t.Errorf("the settings are %+v", s)
		}
	})
}
