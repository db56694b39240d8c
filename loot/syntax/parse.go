package syntax

import (
	"cmp"
	"strings"
)

// The limits of a script.
const (
	MaxFileSize = 8 << 20
	// MaxSize bounds the tokens, other than line ends, of the scripts that are in memory together.
	MaxSize = 4 << 20
	// outsideWeight is what a token outside any body counts towards MaxSize, since a declaration takes more memory than a statement.
	outsideWeight = 4
	// MaxStatement bounds the tokens of a statement, without those of its blocks.
	MaxStatement = 250_000
	// MaxNesting bounds blocks in blocks, and brackets in brackets.
	MaxNesting = 200
	// MaxChain bounds the operators and members in one expression's longest chain.
	MaxChain = 2000
)

var returns = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

// Lines makes a line feed of each carriage return on its own, and moves nothing.
func Lines(source string) string {
	if !strings.Contains(source, "\r") {
		return source
	}
	return returns.Replace(source)
}

// Parse parses a script. Its error is an *Error.
func Parse(filename, source string) (*File, error) { return ParseBeside(0, filename, source) }

// ParseBeside is Parse for a script that shares MaxSize with others, whose sizes add up to held.
func ParseBeside(held int, filename, source string) (*File, error) {
	return parseFile(filename, Lines(source), func(p *parser) { p.size = held })
}

// ParseInput parses what is typed at a prompt: statements, then any parts of a file.
func ParseInput(filename, source string) (block *Block, file *File, err error) {
	file, err = parseFile(filename, source, func(p *parser) { block = p.block() })
	return block, file, err
}

// ParseSignature parses the heading of a built-in, such as `Match Screen.Find(p: Pattern)`.
func ParseSignature(source string) (*Signature, error) {
	return parse(source, source, (*parser).signature)
}

func parseFile(filename, source string, begin func(*parser)) (*File, error) {
	if len(source) > MaxFileSize {
		return nil, Errorf(Pos{Filename: filename, Line: 1, Column: 1}, "the script is larger than the limit of %d MiB", MaxFileSize>>20)
	}
	return parse(filename, source, func(p *parser) *File {
		begin(p)
		file := p.file()
		file.Source, file.Size = source, p.size
		return file
	})
}

func parse[T any](filename, source string, whole func(*parser) *T) (node *T, err error) {
	tokens := newTokenizer(filename, source)
	mistake := attempt(func() { node = whole(newParser(tokens)) })
	// A bracket or a quote that is never closed explains whatever else went wrong.
	for more := mistake != nil; more; {
		more = tokens.scan()
	}
	if mistake = cmp.Or(tokens.err, mistake); mistake != nil {
		return nil, mistake
	}
	return node, nil
}
