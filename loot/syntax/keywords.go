package syntax

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A role is what a keyword does to the block around it.
type role int

const (
	contextual role = iota // a keyword in one place, and a name anywhere else
	section                // contextual, and starts a part of a file
	inner                  // reserved
	opener                 // reserved, and starts a compound statement
	closer                 // reserved, and closes or continues a block
)

type keyword struct {
	lower, spelling string
	role            role
}

// keywords is indexed by the word in lower case.
var keywords = func() map[string]keyword {
	all := map[string]keyword{}
	for role, words := range map[role]string{
		contextual: "specialization Gadgets Menus Attributes Operations Events end List Map of in to step once from with times tags known after milestone repeatable is as",
		section:    "import Class procedure function nodes instantiation program Test Setup Teardown",
		inner:      "and or not nil true false then break continue return",
		opener:     "if for While do Repeat Switch try When Where Within OnNode",
		closer:     "elseif else endif loop endwhile until case endswitch catch endtry endwhen endwhere endwithin endtest endsetup endteardown",
	} {
		for word := range strings.FieldsSeq(words) {
			all[strings.ToLower(word)] = keyword{strings.ToLower(word), word, role}
		}
	}
	return all
}()

// keywordOf returns the zero keyword for any other word. It runs on every word of a script, so it allocates nothing.
func keywordOf(word string) keyword {
	var lower [len("specialization")]byte
	if len(word) > len(lower) {
		return keyword{}
	}
	for i := range len(word) {
		lower[i] = word[i] | ('a' - 'A')
	}
	return keywords[string(lower[:len(word)])]
}

// Reserved reports whether a word cannot be a name, except after a dot.
func Reserved(word string) bool { return keywordOf(word).role >= inner }

// IsKeyword reports whether a word is a keyword anywhere.
func IsKeyword(word string) bool { return keywordOf(word).spelling != "" }

// Spelling returns the usual spelling of a keyword, and any other word as it is.
func Spelling(word string) string { return cmp.Or(keywordOf(word).spelling, word) }

// Keywords lists every keyword in its usual spelling.
func Keywords() []string {
	words := slices.Sorted(maps.Keys(keywords))
	for i, word := range words {
		words[i] = Spelling(word)
	}
	return words
}
