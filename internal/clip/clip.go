// Package clip shortens text that is too long to store or show.
package clip

import "strings"

// To keeps at most so many bytes of text, and marks a cut. Redaction must come first, as it needs a secret whole.
func To(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
