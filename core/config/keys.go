package config

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/endpoint"
)

// A key is one setting.
type key struct {
	project bool // a project's file may set it
	set     setter
}

type setter func(*Settings, any) error

var severities = []string{"error", "warning", "information", "hint"}

var keys = map[string]key{
	"paused":    {true, field(boolean, func(s *Settings) *bool { return &s.Paused })},
	"manual":    {true, field(boolean, func(s *Settings) *bool { return &s.Manual })},
	"threshold": {true, field(chance, func(s *Settings) *float64 { return &s.Threshold })},
	"settle":    {true, field(duration(50*time.Millisecond, 10*time.Second), func(s *Settings) *time.Duration { return &s.Settle })},
	"expire":    {true, field(duration(time.Second, 24*time.Hour), func(s *Settings) *time.Duration { return &s.Expire })},
	"disable":   {true, list(func(s *Settings) *[]string { return &s.Disable })},
	"exclude":   {true, list(func(s *Settings) *[]string { return &s.Exclude })},
	"severity": {false, func(s *Settings, value any) error {
		name, err := oneOf(severities...)(value)
		s.Severity = 1 + slices.Index(severities, name)
		return err
	}},
	"endpoint.url":     {false, field(address, func(s *Settings) *string { return &s.Endpoint.URL })},
	"endpoint.model":   {false, field(words, func(s *Settings) *string { return &s.Endpoint.Model })},
	"endpoint.prompt":  {false, field(oneOf(endpoint.Prompts...), func(s *Settings) *string { return &s.Endpoint.Prompt })},
	"endpoint.timeout": {false, field(duration(100*time.Millisecond, time.Hour), func(s *Settings) *time.Duration { return &s.Endpoint.Timeout })},

	"endpoint.context": {set: field(tokens(256, 1<<24), func(s *Settings) *int { return &s.Endpoint.Context })},
	"endpoint.reply_tokens": {
		set: field(tokens(16, 1<<20), func(s *Settings) *int { return &s.Endpoint.ReplyTokens }),
	},
	"endpoint.ghost": {
		set: field(oneOf(endpoint.GhostStyles...), func(s *Settings) *string { return &s.Endpoint.Ghost }),
	},
	"endpoint.ghost_tokens": {
		set: field(tokens(4, 512), func(s *Settings) *int { return &s.Endpoint.GhostTokens }),
	},
	"endpoint.ghost_wait": {
		set: field(duration(100*time.Millisecond, 50*time.Second), func(s *Settings) *time.Duration {
			return &s.Endpoint.GhostWait
		}),
	},
}

func field[T any](parse func(any) (T, error), place func(*Settings) *T) setter {
	return func(s *Settings, value any) (err error) {
		*place(s), err = parse(value)
		return err
	}
}

// list adds to what an earlier file has listed.
func list(place func(*Settings) *[]string) setter {
	return func(s *Settings, value any) error {
		items, ok := value.([]any)
		for _, item := range items {
			word, isText := item.(string)
			ok, *place(s) = ok && isText, append(slices.Clip(*place(s)), word)
		}
		if !ok {
			return errors.New(`must be a list of strings, as in ["a", "b"]`)
		}
		return nil
	}
}

func boolean(value any) (bool, error) {
	if b, ok := value.(bool); ok {
		return b, nil
	}
	return false, errors.New("must be true or false, without quotes")
}

func words(value any) (string, error) {
	if s, ok := value.(string); ok && strings.TrimSpace(s) != "" {
		return s, nil
	}
	return "", errors.New("must be a string, and not empty")
}

func chance(value any) (float64, error) {
	if value == int64(1) {
		return 1, nil
	}
	if p, ok := value.(float64); ok && p >= 0.05 && p <= 1 {
		return p, nil
	}
	return 0, errors.New("must be a number from 0.05 to 1")
}

func tokens(least, most int64) func(any) (int, error) {
	return func(value any) (int, error) {
		if n, ok := value.(int64); ok && n >= least && n <= most {
			return int(n), nil
		}
		return 0, fmt.Errorf("must be a whole number of tokens from %d to %d, without quotes", least, most)
	}
}

func duration(least, most time.Duration) func(any) (time.Duration, error) {
	return func(value any) (time.Duration, error) {
		written, _ := value.(string)
		if d, err := time.ParseDuration(written); err == nil && d >= least && d <= most {
			return d, nil
		}
		return 0, fmt.Errorf("must be a time with its unit, from %q to %q", least, strings.TrimSuffix(most.String(), "0m0s"))
	}
}

func oneOf(choices ...string) func(any) (string, error) {
	return func(value any) (string, error) {
		if s, _ := value.(string); slices.Contains(choices, s) {
			return s, nil
		}
		return "", fmt.Errorf("must be one of %s; the nearest is %q", strings.Join(choices, ", "), Nearest(fmt.Sprint(value), choices))
	}
}

func address(value any) (string, error) {
	written, _ := value.(string)
	if u, err := url.Parse(written); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil {
		return written, nil
	}
	return "", fmt.Errorf(`must be an address such as "http://localhost:8080/v1"; a key goes into %s`, endpoint.KeyVariable)
}

var labelName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func labelType(name string) setter {
	return func(s *Settings, value any) error {
		meaning, err := words(value)
		if err != nil || !labelName.MatchString(name) {
			return errors.New("must have a name of small letters, digits and _, and a string that says what it means")
		}
		labels := map[string]string{name: meaning}
		maps.Copy(labels, s.Labels)
		s.Labels = labels
		return nil
	}
}
