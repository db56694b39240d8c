package agent

import (
	"errors"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/syntax"
)

// input is the source of one step: statements, and then parts of a file.
type input struct {
	source string
	block  *syntax.Block
	parts  []syntax.Part
}

func parseInput(source string) (input, error) {
	block, file, err := syntax.ParseInput(check.PromptFile, source)
	switch {
	case err != nil:
		return input{}, err
	case len(block.Stmts)+len(file.Parts) == 0:
		return input{}, errors.New("there is nothing to run")
	case returns(block):
		return input{}, errors.New("return would end the saved test early, and pass it; use if, or a procedure")
	}
	return input{file.Source, block, file.Parts}, nil
}

// returns reports whether a block has a return that is not a handler's.
func returns(block *syntax.Block) (found bool) {
	handlerEnd := 0
	(&syntax.File{Parts: []syntax.Part{&syntax.Program{Body: block}}}).Walk(func(node any) {
		switch node := node.(type) {
		case *syntax.When:
			handlerEnd = max(handlerEnd, node.Body.EndPos.Offset)
		case *syntax.Jump:
			found = found || node.Keyword == "return" && node.Pos.Offset >= handlerEnd
		}
	})
	return found
}

// span gives the offsets of a statement, up to the start of the next.
func (in input) span(i int) (from, to int) {
	if i+1 < len(in.block.Stmts) {
		return in.block.Stmts[i].Start().Offset, in.block.Stmts[i+1].Start().Offset
	}
	return in.block.Stmts[i].Start().Offset, in.block.EndPos.Offset
}

// before counts the statements that had ended when one failed at a place.
func (in input) before(failed syntax.Pos) int {
	later := slices.IndexFunc(in.block.Stmts, func(stmt syntax.Stmt) bool { return stmt.Start().Offset > failed.Offset })
	if later < 0 {
		later = len(in.block.Stmts)
	}
	return max(later-1, 0)
}

// declaration is a part of a file. A later one with the same key replaces it.
type declaration struct{ key, text string }

// declarations lists the parts but the imports.
func (in input) declarations() (all []declaration) {
	end := len(in.source)
	for _, part := range slices.Backward(in.parts) {
		var start int
		var key string
		switch part := part.(type) {
		case *syntax.Import:
			end = strings.LastIndexFunc(in.source[:part.Path.Pos.Offset], func(r rune) bool { return r == 'i' || r == 'I' })
			continue
		case *syntax.Class:
			start, key = part.Pos.Offset, "Class "+part.Name.Text
		case *syntax.Routine:
			start, key = part.Pos.Offset, strings.Join(strings.Fields(in.source[part.Func.Name.Pos.Offset:part.Func.Body.Pos.Offset]), "")
			key, _, _ = strings.Cut(key, "{")
		case *syntax.Nodes:
			start, key = part.Pos.Offset, "nodes"
		case *syntax.Instantiation:
			start, key = part.Pos.Offset, in.source[part.Pos.Offset:end]
		}
		all, end = append(all, declaration{key, in.source[start:end]}), start
	}
	slices.Reverse(all)
	return all
}
