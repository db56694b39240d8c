package syntax

import (
	"fmt"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
)

func tooDeep(pos Pos) *Error { return Errorf(pos, "this is nested more than %d deep", MaxNesting) }

func reserved(t *token) *Error {
	return Errorf(t.Pos, "%s is a reserved word, and cannot be a name", t.Value)
}

func describe(t *token) string {
	switch {
	case t.atEOF():
		return "the end of the file"
	case t.Value == "\n":
		return "the end of the line"
	}
	return fmt.Sprintf("%.40s", t.Value)
}

func expected(what string, found *token) *Error {
	mistake := Errorf(found.Pos, "expected %s, found %s", what, describe(found))
	mistake.Unfinished = found.atEOF()
	if found.Value == "=" && what != "a value" && !strings.Contains(what, "type") {
		mistake.Message += "; compare with =="
	}
	return mistake
}

// misplaced explains a token that is left over at the top of a file.
func misplaced(t *token) *Error {
	if keywordOf(t.Value).role == closer || t.Value == "}" {
		return Errorf(t.Pos, "this %s has nothing to close or continue", t.Value)
	}
	mistake := expected("import, Class, procedure, function, nodes, instantiation, program, Test, Setup, Teardown or When", t)
	mistake.Message += "; statements belong under program or in a Test"
	return mistake
}

// unended explains what follows a statement on its line.
func unended(stmt Stmt, next *token) *Error {
	if eval, ok := stmt.(*Eval); ok {
		if word, ok := eval.X.(*Ident); ok {
			return Errorf(word.Pos, "%s starts no statement%s; a call needs brackets, and a declaration is name: Type",
				word.Name, suggest.Hint(word.Name, Keywords()))
		}
	}
	return expected("the end of the statement", next)
}

// unclosed explains a keyword that is missing from the statement which opening starts.
func unclosed(keyword string, opening, found *token) *Error {
	what := keyword
	if opening.Pos.Line != found.Pos.Line {
		what += fmt.Sprintf(" for the %s on line %d", opening.Value, opening.Pos.Line)
	}
	mistake := expected(what, found)
	if mistake.lacks = keyword; keyword == "endif" {
		mistake.Message += "; each if has its own, and elseif is one word"
	}
	return mistake
}
