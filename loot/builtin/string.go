package builtin

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxString bounds a String, in bytes, so that a runaway loop cannot fill the memory.
const MaxString = 16 << 20

var errLongString = fmt.Errorf("a String cannot be longer than %d MiB", MaxString>>20)

func init() {
	declare(
		fallible("+", join),
		Func{Operator: "[]", Signature: "String Op(text: String, index: Integer)", Run: func(c Call) (Value, error) {
			text, i := c.Args[0].(string), c.Args[1].(int64)
			if rest := text[offsetOf(text, i):]; i >= 0 && rest != "" {
				return strings.Clone(rest[:offsetOf(rest, 1)]), nil
			}
			_, err := index(i, int(length(text)))
			return nil, err
		}},
		Func{Signature: "String Str(value: Any)", Doc: "The text that Print shows for a value.", Run: func(c Call) (Value, error) {
			text := Str(c.Args[0])
			return unless(text, len(text) > MaxString, errLongString)
		}},
		function("Integer Len(text: String)", "The number of characters.", length),

		method("Boolean String.Contains(part: String)", "Whether part is in the text.", strings.Contains),
		method("Boolean String.StartsWith(part: String)", "Whether the text starts with part.", strings.HasPrefix),
		method("Boolean String.EndsWith(part: String)", "Whether the text ends with part.", strings.HasSuffix),
		method("Integer String.IndexOf(part: String)", "How many characters come before part, or -1 if it is not there.", func(text, part string) int64 {
			if before, _, found := strings.Cut(text, part); found {
				return length(before)
			}
			return -1
		}),
		property("String String.Upper()", "The text in capitals.", strings.ToUpper),
		property("String String.Lower()", "The text in small letters.", strings.ToLower),
		property("String String.Trim()", "The text without white space at its ends.", func(text string) string { return strings.Clone(strings.TrimSpace(text)) }),
		Func{Signature: "List of String String.Split(separator: String)", Doc: "The pieces between the separators.",
			Run: func(c Call) (Value, error) { return pieces(strings.SplitSeq(c.Self.(string), c.Args[0].(string)), "") }},
		Func{Signature: "List of String String.Words()", Doc: "The pieces between white space.",
			Run: func(c Call) (Value, error) { return pieces(strings.FieldsSeq(c.Self.(string)), "") }},
		Func{Signature: "List of String String.Lines()", Doc: "The lines, without their ends.",
			Run: func(c Call) (Value, error) { return pieces(strings.Lines(c.Self.(string)), "\r\n") }},
		Func{Signature: "String String.Slice(from: Integer, to: Integer = nil)",
			Doc: "The characters from one index up to another, or to the end. Indexes count from 0; a negative one counts back from the end.",
			Run: func(c Call) (Value, error) {
				text := c.Self.(string)
				start, end := bounds(length(text), c.Args[0], c.Args[1])
				text = text[offsetOf(text, start):]
				return strings.Clone(text[:offsetOf(text, end-start)]), nil
			}},
		Func{Signature: "String String.Replace(old: String, new: String)", Doc: "The text with every old replaced.", Run: func(c Call) (Value, error) {
			text, old, replacement := c.Self.(string), c.Args[0].(string), c.Args[1].(string)
			if len(text)+strings.Count(text, old)*(len(replacement)-len(old)) > MaxString {
				return nil, errLongString
			}
			return strings.ReplaceAll(text, old, replacement), nil
		}},
		Func{Signature: "String String.Repeat(times: Integer)", Doc: "The text that many times over.", Run: func(c Call) (Value, error) {
			text, times := c.Self.(string), max(c.Args[0].(int64), 0)
			if text != "" && times > int64(MaxString/len(text)) {
				return nil, errLongString
			}
			return strings.Repeat(text, int(times)), nil
		}},
		searching("Boolean String.Matches(regexp: String)", "Whether a regular expression, in Go's syntax, matches anywhere in the text.",
			func(found []string) Value { return found != nil }),
		searching("String String.Extract(regexp: String)", `What a regular expression's first group matches, or without groups the whole match; "" if there is none.`,
			func(found []string) Value {
				if found == nil {
					return ""
				}
				return strings.Clone(found[min(1, len(found)-1)])
			}),
	)
}

func length(text string) int64 { return int64(utf8.RuneCountInString(text)) }

func join(a, b string) (string, error) {
	if len(a)+len(b) > MaxString {
		return "", errLongString
	}
	return a + b, nil
}

// offsetOf returns the byte at which the nth character starts, or the length.
func offsetOf(text string, n int64) int {
	for offset := range text {
		if n--; n < 0 {
			return offset
		}
	}
	return len(text)
}

// pieces lists the parts of a String, without some characters at their ends. Each is a copy, so that none keeps the whole in memory.
func pieces(parts iter.Seq[string], ends string) (Value, error) {
	list := &List{}
	for part := range parts {
		if list.Items = append(list.Items, strings.Clone(strings.TrimRight(part, ends))); len(list.Items) > MaxList {
			return nil, errLongList
		}
	}
	return list, nil
}

// bounds turns the arguments of Slice into indexes.
func bounds(count int64, from, to Value) (start, end int64) {
	bound := func(arg Value) int64 {
		i, given := arg.(int64)
		if !given {
			return count
		}
		if i < 0 {
			i += count
		}
		return min(max(i, 0), count)
	}
	start = bound(from)
	return start, max(start, bound(to))
}

func searching(signature, doc string, answer func(found []string) Value) Func {
	return Func{
		Signature: signature, Doc: doc,
		Vet: vetName(regexp.Compile),
		Run: func(c Call) (Value, error) {
			expression, err := regexp.Compile(c.Args[0].(string))
			if err != nil {
				return nil, err
			}
			text := c.Self.(string)
			var found []string
			for group := range slices.Chunk(expression.FindReaderSubmatchIndex(cancellable{c.Ctx, strings.NewReader(text)}), 2) {
				found = append(found, text[max(group[0], 0):max(group[1], 0)])
			}
			return answer(found), context.Cause(c.Ctx)
		},
	}
}

// cancellable ends its text with ctx. A search takes the text's length times the expression's, which can be hours.
type cancellable struct {
	ctx  context.Context
	text *strings.Reader
}

func (c cancellable) ReadRune() (rune, int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return c.text.ReadRune()
}
