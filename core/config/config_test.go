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
