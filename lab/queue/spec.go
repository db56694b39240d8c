package queue

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"
	"unicode"
)

// The limits of a submission.
const (
	DefaultLimit = 4 * time.Hour
	MaxLimit     = 7 * 24 * time.Hour
	MaxRetries   = 10
	MaxJobs      = 5000
	MaxTests     = 100_000
	maxSuiteName = 100
)

// Seconds is a duration as JSON carries it.
type Seconds float64

// SecondsOf converts a duration.
func SecondsOf(d time.Duration) Seconds { return Seconds(d.Seconds()) }

// Duration converts back.
func (s Seconds) Duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

// Spec is what a submission asks for, besides its files.
type Spec struct {
	// Suite groups runs in the history: a test is compared with its own suite's past.
	Suite string `json:"suite"`
	// Paths are the scripts and folders to run, within the project; none is all of it.
	Paths []string `json:"paths,omitempty"`
	// Test and Tests are the Names of a runner.Filter, and Tags and From are its own.
	Test   string            `json:"test,omitempty"`
	Tests  []string          `json:"tests,omitempty"`
	Tags   []string          `json:"tags,omitempty"`
	From   string            `json:"from,omitempty"`
	On     string            `json:"on,omitempty"`
	Each   string            `json:"each,omitempty"`
	Params map[string]string `json:"params,omitempty"`
	// Retries is how many times a failed test is tried again.
	Retries  int     `json:"retries,omitempty"`
	FailFast bool    `json:"fail_fast,omitempty"`
	Limit    Seconds `json:"limit_seconds,omitempty"`
	// Budget leaves out the scripts least likely to fail, until the rest should fit in it.
	Budget       Seconds `json:"budget_seconds,omitempty"`
	Timeout      Seconds `json:"timeout_seconds,omitempty"`
	TimeoutScale float64 `json:"timeout_scale,omitempty"`
}

// Names has the texts of Test and Tests.
func (s *Spec) Names() []string {
	if s.Test == "" {
		return s.Tests
	}
	return append([]string{s.Test}, s.Tests...)
}

// Complete fills in the defaults, and refuses a spec that makes no sense.
func (s *Spec) Complete() error {
	if s.Limit == 0 {
		s.Limit = SecondsOf(DefaultLimit)
	}
	if len(s.Paths) == 0 {
		s.Paths = []string{"."}
	}
	for _, path := range s.Paths {
		if !fs.ValidPath(path) || strings.ContainsAny(path, `\:`) {
			return fmt.Errorf("%q is not a path within the project, such as tests/login.loot", path)
		}
	}
	for name, value := range map[string]Seconds{"limit": s.Limit, "budget": s.Budget, "timeout": s.Timeout} {
		if value < 0 || value > SecondsOf(MaxLimit) {
			return fmt.Errorf("the %s must be between 0 and %v", name, MaxLimit)
		}
	}
	switch {
	case s.Suite == "" || len(s.Suite) > maxSuiteName || strings.ContainsFunc(s.Suite, unicode.IsControl):
		return fmt.Errorf("the suite needs a name of one line and at most %d bytes", maxSuiteName)
	case s.On != "" && s.Each != "":
		return errors.New("a run is either on one node or on each, not both")
	case s.From != "" && s.Budget > 0:
		return errors.New("a run from a milestone cannot have a budget, which might leave the milestone out")
	case s.Retries < 0 || s.Retries > MaxRetries:
		return fmt.Errorf("retries must be between 0 and %d", MaxRetries)
	case s.TimeoutScale < 0 || s.TimeoutScale > 1000:
		return errors.New("the timeout scale must be between 0 and 1000")
	}
	return nil
}
