// Package syntax parses Lua 5.1, with goto and LuaJIT's literals. The tree comes from gopher-lua's parser, which lacks
// those literals, misreads a few others, accepts some invalid programs, and says little about an error. So this package
// goes around it.
//
//   - syntax.go has [Parse]. It skims the tokens once, and runs the recogniser only if that leaves a doubt or the
//     parser fails.
//   - tokens.go, scanner.go, strings.go and numerals.go split a source into tokens.
//   - respell.go writes what the engine would misread in a form that it reads, and goto_names.go lets goto be a name.
//   - screen.go notices what the engine might wrongly accept.
//   - recogniser.go follows the grammar to find the first error, messages.go words it as Lua does, and hints.go adds
//     what to write for the syntax of other languages.
package syntax

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// maxNesting bounds the blocks and brackets that are open at once, and the unary operators in a row. Each takes stack
// in the recogniser or the parser. A chain of binary operators, suffixes or elseif is not counted, so whoever walks the
// tree must still bound its depth.
const maxNesting = 2000

// Error is the first mistake in a source.
type Error struct {
	Line int
	// Column counts characters from 1. It is 0 at the end of the source, and if the token began on an earlier line.
	Column int
	// Message is Lua 5.1's, without the position. A hint may follow it.
	Message string
	// Incomplete says that the source only ended too soon, so that more lines could mend it.
	Incomplete bool
	// TooDeep says that the source is past the limit on nesting, and may be valid otherwise.
	TooDeep bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse returns the statements of a chunk, in time that is linear in its size. The value of a NumberExpr is a decimal
// numeral or a hexadecimal integer.
func Parse(source, chunkName string) ([]ast.Stmt, *Error) {
	spelling, doubtful := skim(source)
	if doubtful {
		if failure := recognise(source); failure != nil {
			return nil, failure
		}
	}
	chunk, err := parse.Parse(strings.NewReader(spelling.text()), chunkName)
	if err != nil {
		if failure := recognise(source); failure != nil {
			return nil, failure
		}
		return nil, &Error{Line: 1, Message: "the parser failed: " + strings.TrimSpace(err.Error())}
	}
	if spelling.gotoAlias != "" {
		restoreGoto(chunk, spelling.gotoAlias)
	}
	return chunk, nil
}

// skim is the only pass that every source pays for. It copies nothing unless something has to be respelled.
func skim(source string) (spelling *respelling, doubtful bool) {
	spelling = &respelling{source: source}
	s := scanner{source: source, line: 1, spelling: spelling}
	doubts := newScreen()
	for before := (token{kind: ';', line: 1}); before.kind != endOfSource; before = s.token {
		s.next()
		if s.token.kind == malformed {
			return spelling, true
		}
		if s.atGoto() {
			if mayPrecedeStatement(before.kind) && s.peek().kind == name {
				s.token.kind = gotoWord
			} else {
				spelling.hideGoto(s.token)
			}
		}
		doubtful = doubtful || doubts.suspects(before, s.token)
	}
	return spelling, doubtful
}
