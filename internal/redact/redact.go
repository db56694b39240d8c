// Package redact keeps secrets out of outgoing text, also when a terminal has broken them up.
package redact

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Mask stands in the place of a secret.
const Mask = "[secret]"

// shortestLine is the length from which one line of a secret is a secret by itself.
const shortestLine = 4

// Redactor replaces the secrets it has been told of. The zero value is ready,
// and it is safe for concurrent use.
type Redactor struct {
	mu sync.RWMutex
	// added are the secrets as they were given.
	added []string
	// forms are sought as they are.
	forms  []string
	echoes echoes
}

// Span is the bytes of a text from one offset up to another.
type Span struct{ From, To int }

// Add registers a secret and each of its lines: as they are, as quoting would write them, and as a terminal would echo them.
func (r *Redactor) Add(secret string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if secret == "" || slices.Contains(r.added, secret) {
		return
	}
	r.added = append(r.added, secret)
	r.add(secret)
	r.add(strings.TrimFunc(secret, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }))
	for line := range strings.FieldsFuncSeq(secret, unicode.IsControl) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			r.add(line)
		}
	}
}

// Secrets returns all that Add was given, for the Redactor of another process.
func (r *Redactor) Secrets() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Clone(r.added)
}

func (r *Redactor) add(secret string) {
	if secret == "" || slices.Contains(r.forms, secret) {
		return
	}
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(secret) // a string always marshals
	for _, form := range []string{secret, unquote(strconv.Quote(secret)), unquote(string(asJSON)), url.QueryEscape(secret)} {
		if !slices.Contains(r.forms, form) {
			r.forms = append(r.forms, form)
		}
	}
	r.echoes.add(secret)
}

// Find returns where text shows a secret or a piece of one, in order and with no two spans touching.
func (r *Redactor) Find(text string) []Span {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var spans []Span
	for _, form := range r.forms {
		for from := 0; ; from++ {
			at := strings.Index(text[from:], form)
			if at < 0 {
				break
			}
			from += at
			spans = extend(spans, Span{from, from + len(form)})
		}
	}
	return Join(append(spans, r.echoes.find(text)...))
}

// Unfinished returns the end of text that may be the start of a secret whose rest has
// yet to come, and the number of its letters, which is zero if there is none.
func (r *Redactor) Unfinished(text string) (start Span, letters int) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.echoes.unfinished(text)
}

// Interrupted returns the offset near the end of text at which a secret may have begun, before other output cut in.
func (r *Redactor) Interrupted(text string) (offset int, found bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.echoes.begun(text)
}

// Join sorts spans, and makes one of those that touch.
func Join(spans []Span) (joined []Span) {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	for _, span := range spans {
		joined = extend(joined, span)
	}
	return joined
}

func extend(spans []Span, next Span) []Span {
	if last := len(spans) - 1; last >= 0 && spans[last].From <= next.From && next.From <= spans[last].To {
		spans[last].To = max(spans[last].To, next.To)
		return spans
	}
	return append(spans, next)
}

// Replace returns a part of text, with the mask in place of whatever of it is in spans, which Join has put in order.
func Replace(text string, part Span, spans []Span) string {
	if len(spans) == 0 {
		return text[part.From:part.To]
	}
	var out strings.Builder
	for _, span := range spans {
		if from := max(span.From, part.From); from < min(span.To, part.To) {
			out.WriteString(text[part.From:from] + Mask)
			part.From = min(span.To, part.To)
		}
	}
	return out.String() + text[part.From:part.To]
}

// Text returns text with every secret masked.
func (r *Redactor) Text(text string) string { return Replace(text, Span{0, len(text)}, r.Find(text)) }

// Writer masks each write to w, so callers must write whole lines.
func (r *Redactor) Writer(w io.Writer) io.Writer { return writer{r, w} }

type writer struct {
	redactor *Redactor
	out      io.Writer
}

func (w writer) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.out, w.redactor.Text(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
