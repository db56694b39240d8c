package telnet

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

type server struct {
	io.Reader
	heard bytes.Buffer
}

func (s *server) Write(p []byte) (int, error) { return s.heard.Write(p) }
func (*server) Close() error                  { return nil }

// talk has the client read all that a server says, and then write.
func talk(says io.Reader, typed string) (printed, heard string) {
	s := &server{Reader: says}
	c, _ := New(s)
	s.heard.Reset()
	output, _ := io.ReadAll(c)
	_, _ = io.WriteString(c, typed)
	return string(output), s.heard.String()
}

func TestCommandsAreAnsweredOnceAndKeptOutOfTheOutput(t *testing.T) {
	for _, c := range []struct{ says, typed, printed, heard string }{
		{"a\xff\xffb\r\x00c\r\n\x00", "\xff\r", "a\xffb\rc\r\n\x00", "\xff\xff\r\x00"},
		{"\xff\xfd\x00\xff\xfb\x01\xff\xfb\x01", "\r", "", "\r"},                     // what we asked for
		{"\xff\xfd\x18\xff\xfe\x18\xff\xfd\x01", "", "", "\xff\xfc\x18\xff\xfc\x01"}, // a terminal's type, and our echo
		{"\xff\xfc\x01\xff\xfc\x01\xff\xfb\x01", "", "", "\xff\xfe\x01\xff\xfd\x01"}, // a password's prompt
		{"a\xff\xfa\x2c\xff\xff\xf0\xff\xf0\xff\xf1b", "", "ab", ""},
	} {
		if printed, heard := talk(strings.NewReader(c.says), c.typed); printed != c.printed || heard != c.heard {
			t.Errorf("%q gave %q, and the server heard %q", c.says, printed, heard)
		}
	}
}

func FuzzPacketsDoNotMatter(f *testing.F) {
	f.Add("a\xff\xfa\x2c\xff\xff\xff\xf0\r\x00\xff\xfd\x18\xff")
	f.Fuzz(func(t *testing.T, says string) {
		printed, heard := talk(strings.NewReader(says), "")
		if slowly, heardSlowly := talk(iotest.OneByteReader(strings.NewReader(says)), ""); printed != slowly || heard != heardSlowly {
			t.Errorf("at once %q and %q, byte by byte %q and %q", printed, heard, slowly, heardSlowly)
		}
	})
}
