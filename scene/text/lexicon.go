package text

import (
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"strings"
	"unicode"
)

// lexicon is a Bloom filter of the words of 33 languages' programs, after a line with its version. train/lexicon.py writes it.
//
//go:embed lexicon.bin
var lexicon string

const lexiconVersion = "lootrig lexicon 1\n"

// isKnown reports whether some letters are a real word, in any case.
func isKnown(word []rune) bool {
	const probes = 7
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
