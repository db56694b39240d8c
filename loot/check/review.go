package check

import (
	"errors"
	"fmt"

	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

// Finding is a mistake, or a pattern that is still to capture.
type Finding struct {
	File string `json:"file"`
	// Line and Column are 0 for a file that cannot be read.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Capture is the picture to create; it is empty for a mistake.
	Capture string `json:"capture,omitempty"`

	offset int
}

func (f Finding) String() string {
	if f.Line == 0 {
		return f.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// Pos returns the finding's place.
func (f Finding) Pos() syntax.Pos {
	return syntax.Pos{Filename: f.File, Offset: f.offset, Line: f.Line, Column: f.Column}
}

func finding(pos syntax.Pos, message, capture string) Finding {
	return Finding{pos.Filename, pos.Line, pos.Column, message, capture, pos.Offset}
}

// Findings lists what came of loading a script.
func Findings(script string, program *Program, err error) (findings []Finding) {
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return []Finding{finding(mistake.Pos, mistake.Message, "")}
	}
	if program == nil {
		return []Finding{{File: script, Message: err.Error()}}
	}
	mistakes, _ := errors.AsType[Errors](err)
	for _, mistake := range mistakes {
		findings = append(findings, finding(mistake.Pos, mistake.Message, ""))
	}
	for use := range program.patternUses {
		picture := program.Picture(use)
		if errors.Is(picture.err, project.ErrTooManyPatterns) {
			return findings[:len(mistakes)]
		}
		if len(picture.Paths) == 0 && picture.err == nil {
			findings = append(findings, finding(picture.Pos, "still to capture: "+picture.Home, picture.Home))
		}
	}
	return findings
}

// Review checks scripts, and returns each finding once, however many of them import its file.
func (l *Loader) Review(scripts ...string) (findings []Finding) {
	seen := map[Finding]bool{}
	for _, script := range scripts {
		program, err := l.Load(script)
		for _, f := range Findings(script, program, err) {
			key := f
			if f.Capture != "" {
				key = Finding{Capture: f.Capture}
			} else if f.Line == 0 {
				key.File = ""
			}
			if !seen[key] {
				seen[key], findings = true, append(findings, f)
			}
		}
	}
	return findings
}
