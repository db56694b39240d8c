package text

import "testing"

func TestSpellingDecidesWhatIsReadUnasked(t *testing.T) {
	for _, c := range []struct {
		line, want string
		sure       bool
	}{
		{"/l|I/nstall", "Install", true}, {"Sa/w|v/e", "Save", true}, {"20/l|1/7", "2017", true}, {"hel/I|l/o", "hello", true},
		{"1/8|3/", "18", false}, {"S/e|a/nd", "Send", false}, {"mode/rn|m/", "modern", false},
	} {
		r := unsure(c.line)
		best := r.bestGuess(r.captions[0], 0, len(r.captions[0].glyphs))
		if string(best.text) != c.want || best.chance >= sureOfReading != c.sure {
			t.Errorf("%s: got %s with a chance of %.2f", c.line, string(best.text), best.chance)
		}
	}
}

func TestANumberInDoubtIsNotGuessed(t *testing.T) {
	for line, want := range map[string]string{"1/8|3/0 kB": "1\uFFFD0 kB", "sda/1|7/": "sda\uFFFD", "20/l|1/7": "2017", "S/e|a/nd 12": "Send 12"} {
		s := new(segment)
		s.read.Store(&readings{first: unsure(line)})
		if got := Join(Hedge(s.lines(s.read.Load().first))); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}
