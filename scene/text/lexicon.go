package text

import (
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
)

// lexicon is a Bloom filter of the words of 34 languages' programs, after a line with its version. train/lexicon.py writes it.
//
//go:embed lexicon.bin
var lexicon string

const lexiconVersion = "lootrig lexicon 1\n"

// isKnown reports whether some letters are a real word, with capitals where a word may have them.
func isKnown(word []rune) bool {
	const probes = 7
	if slices.ContainsFunc(word[1:], unicode.IsUpper) && slices.ContainsFunc(word, unicode.IsLower) {
		return false
	}
	var read strings.Builder
	for _, char := range word {
		read.WriteRune(fold(unicode.ToLower(char))[0])
	}
	bits, hash := lexicon[len(lexiconVersion):], sha256.Sum256([]byte(read.String()))
	for i := range probes {
		if probe := binary.LittleEndian.Uint32(hash[4*i:]); bits[int(probe/8)%len(bits)]>>(probe%8)&1 == 0 {
			return false
		}
	}
	return true
}

// spelling is a letter's place in a run of letters. The zero value is that of a letter whose run is too short to tell much.
type spelling struct {
	word  []rune
	at    int
	known bool
}

// spellings has one for each character of a word or a code.
func spellings(chars []rune) []spelling {
	const shortest = 3
	all := make([]spelling, len(chars))
	for from, to := range runs(len(chars), 1, func(i int) bool { return unicode.IsLetter(chars[i]) }) {
		if to-from < shortest {
			continue
		}
		known := isKnown(chars[from:to])
		for at := from; at < to; at++ {
			all[at] = spelling{chars[from:to], at - from, known}
		}
	}
	return all
}

// knownWith reports whether the run is a real word when what was read takes the place of so many letters, from this one on.
func (s spelling) knownWith(read []glyph, letters int) bool {
	if s.word == nil || !unicode.IsLetter(read[0].char) {
		return false
	}
	other := slices.Concat(s.word[:s.at], []rune(spell(read)), s.word[min(s.at+letters, len(s.word)):])
	if end := slices.IndexFunc(other, func(char rune) bool { return !unicode.IsLetter(char) }); end >= 0 {
		other = other[:end]
	}
	return isKnown(restoreScripts(other))
}
