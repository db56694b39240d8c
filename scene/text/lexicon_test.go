package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheLexiconHasRealWords(t *testing.T) {
	if !strings.HasPrefix(lexicon, lexiconVersion) {
		t.Fatalf("lexicon.bin does not start with %q", lexiconVersion)
	}
	for known, words := range map[bool]string{true: "install Install INSTALL Öffnen fenêtre Сохранить Άνοιγμα İptal", false: "lnstall Ofnen Сохранитъ"} {
		for _, word := range strings.Fields(words) {
			if isKnown([]rune(word)) != known {
				t.Errorf("%s: want known to be %v", word, known)
			}
		}
	}
}

func TestTheLexiconTakesLittleNonsenseForWords(t *testing.T) {
	const tries = 5000
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range tries {
		word := make([]rune, 9)
		for i := range word {
			word[i] = 'a' + random.Int32N(26)
		}
		if isKnown(word) {
			taken++
		}
	}
	if taken > tries/70 {
		t.Errorf("%d of %d", taken, tries)
	}
}
