package queue

import (
	"errors"
	"fmt"
	"time"
)

// ErrDraftChanged refuses an edit that was made to an older state of its draft.
var ErrDraftChanged = errors.New("somebody else has just changed the draft")

const maxDrafts = 100

// Draft is a project that is being worked on in the console. A new version replaces it whole.
type Draft struct {
	Name string `json:"name"`
	// Project is empty in the event that deletes the draft.
	Project string `json:"project,omitempty"`
	// Run is the run whose project the draft began as, if it did, and Files are what differs from that.
	Run     int64     `json:"run,omitempty"`
	Files   []string  `json:"files"`
	By      string    `json:"by"`
	Changed time.Time `json:"changed"`
}

// Revise stores a draft.
type Revise struct {
	Draft Draft `json:"draft"`
	// Replaces is the project that the edit began from; empty for a new draft.
	Replaces string `json:"replaces,omitempty"`
	// What says what was done, for the log.
	What string `json:"what"`
}

func (s *step) revise(revise *Revise) error {
	draft := revise.Draft
	switch {
	case s.Drafts[draft.Name].Project != revise.Replaces:
		return ErrDraftChanged
	case draft.Project == "":
		delete(s.Drafts, draft.Name)
	default:
		if err := s.RoomFor(draft.Name); err != nil {
			return err
		}
		draft.By, draft.Changed = s.by, s.at
		s.Drafts[draft.Name] = draft
	}
	s.note(s.by, revise.What, nil, "draft "+draft.Name)
	return nil
}

// RoomFor returns an error if a draft is new and the lab has all that it may.
func (s *State) RoomFor(draft string) error {
	if _, exists := s.Drafts[draft]; !exists && len(s.Drafts) >= maxDrafts {
		return fmt.Errorf("the lab has %d drafts; delete some", maxDrafts)
	}
	return nil
}

// Uses reports whether a live run or a draft needs a stored project.
func (s *State) Uses(project string) bool {
	for _, draft := range s.Drafts {
		if draft.Project == project {
			return true
		}
	}
	for _, run := range s.Runs {
		if run.Project == project {
			return true
		}
	}
	return false
}
