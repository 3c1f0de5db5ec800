package syntax

// recogniser follows the grammar of https://www.lua.org/manual/5.1/manual.html#8 and builds nothing. Beyond that, it
// accepts goto, labels and empty statements, as the engine does. It panics with an *Error at the first mistake.
type recogniser struct {
	scanner
	before         token
	depth          int
	inLoop, vararg bool
	// fieldName is where the last field of a table that began with a name did so.
	fieldName int
	// breakEnd is where the last break ended, with its semicolon.
	breakEnd int
}

// recognise returns the first error in a source, or nil.
func recognise(source string) (failure *Error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case *Error:
			failure = recovered
		default:
			panic(recovered)
		}
	}()
	r := recogniser{scanner: scanner{source: source, line: 1}, vararg: true, fieldName: -1, breakEnd: -1}
	r.advance()
	r.statements()
	r.expect(endOfSource)
	return nil
}

func (r *recogniser) advance() {
	r.before = r.token
	if r.next(); r.token.kind == malformed {
		panic(r.flawedToken())
	}
}

func (r *recogniser) accept(k kind) bool {
	found := r.token.kind == k
	if found {
		r.advance()
	}
	return found
}

func (r *recogniser) expect(k kind) {
	if !r.accept(k) {
		panic(r.unexpected("'" + k.String() + "' expected"))
	}
}

// close expects the token that ends what opener began.
func (r *recogniser) close(k kind, opener token) {
	if r.token.kind != k && opener.line != r.line {
		panic(r.unclosed(k, opener))
	}
	r.expect(k)
}

// nested runs a rule for the inside of a block or of brackets. All recursion passes through here.
func (r *recogniser) nested(rule func(*recogniser)) {
	if r.depth++; r.depth > maxNesting {
		panic(r.tooDeep())
	}
	rule(r)
	r.depth--
}

func (r *recogniser) block() { r.nested((*recogniser).statements) }

func (r *recogniser) loopBody() {
	outer := r.inLoop
	r.inLoop = true
	r.block()
	r.inLoop = outer
}

func (r *recogniser) statements() {
	for !endsBlock(r.token.kind) {
		switch {
		case r.accept(returnWord):
			if !endsBlock(r.token.kind) && r.token.kind != ';' {
				r.expressions()
			}
			r.accept(';')
			return
		case r.accept(breakWord):
			if !r.inLoop {
				panic(r.misplaced("no loop to break"))
			}
			r.accept(';')
			r.breakEnd = r.before.end
			return
		default:
			r.statement()
		}
	}
}

func (r *recogniser) statement() {
	opener := r.token
	switch {
	case r.accept(';'):
	case r.accept(ifWord):
		r.branches()
		r.close(endWord, opener)
	case r.accept(doWord):
		r.block()
		r.close(endWord, opener)
	case r.accept(whileWord):
		r.expression()
		r.expect(doWord)
		r.loopBody()
		r.close(endWord, opener)
	case r.accept(forWord):
		r.forHeader()
		r.expect(doWord)
		r.loopBody()
		r.close(endWord, opener)
	case r.accept(repeatWord):
		r.loopBody()
		r.close(untilWord, opener)
		r.expression()
	case r.accept(functionWord):
		r.names('.')
		if r.accept(':') {
			r.expect(name)
		}
		r.function(opener.line)
	case r.accept(localWord):
		r.local()
	case r.accept(labelMark):
		r.expect(name)
		r.expect(labelMark)
	case r.atGoto() && r.peek().kind == name:
		r.advance()
		r.advance()
	default:
		r.callOrAssignment()
	}
}

func (r *recogniser) branches() {
	for more := true; more; more = r.accept(elseifWord) {
		r.expression()
		r.expect(thenWord)
		r.block()
	}
	if r.accept(elseWord) {
		r.block()
	}
}

func (r *recogniser) forHeader() {
	r.expect(name)
	switch {
	case r.accept('='):
		r.expression()
		r.expect(',')
		r.expression()
		if r.accept(',') {
			r.expression()
		}
	case r.accept(','):
		r.names(',')
		r.expect(inWord)
		r.expressions()
	case r.accept(inWord):
		r.expressions()
	default:
		panic(r.unexpected("'=' or 'in' expected"))
	}
}

func (r *recogniser) names(separator kind) {
	for more := true; more; more = r.accept(separator) {
		r.expect(name)
	}
}

func (r *recogniser) local() {
	if r.accept(functionWord) {
		r.expect(name)
		r.function(r.line)
		return
	}
	r.names(',')
	if r.accept('=') {
		r.expressions()
	}
}

// function reads parameters and a body. line is where a message says that the function began. Lua names the line of the
// word function only for a statement that begins with it, and otherwise that of the parenthesis.
func (r *recogniser) function(line int) {
	inLoop, vararg := r.inLoop, r.vararg
	r.inLoop, r.vararg = false, false
	r.expect('(')
	for more := r.token.kind != ')'; more; more = !r.vararg && r.accept(',') {
		if r.vararg = r.accept(dots); !r.vararg && !r.accept(name) {
			panic(r.unexpected("<name> or '...' expected"))
		}
	}
	r.expect(')')
	r.block()
	r.close(endWord, token{kind: functionWord, line: line})
	r.inLoop, r.vararg = inLoop, vararg
}

// form is what a statement can do with the expression that it begins with.
type form int

const (
	parenthesised form = iota
	variable
	call
)

func (r *recogniser) callOrAssignment() {
	target := r.suffixed()
	if target == call {
		return
	}
	for target == variable && r.accept(',') {
		target = r.suffixed()
	}
	if target != variable {
		panic(r.unexpected("syntax error"))
	}
	r.expect('=')
	r.expressions()
}

func (r *recogniser) expressions() {
	for more := true; more; more = r.accept(',') {
		r.expression()
	}
}

// expression needs no precedence, since that changes the tree but never whether there is one. So a chain of operators
// takes no stack.
func (r *recogniser) expression() {
	for {
		for count := 1; isUnaryOperator(r.token.kind); count++ {
			if count > maxNesting {
				panic(r.tooDeep())
			}
			r.advance()
		}
		r.operand()
		if !isBinaryOperator(r.token.kind) {
			return
		}
		r.advance()
	}
}

func (r *recogniser) operand() {
	switch r.token.kind {
	case dots:
		if !r.vararg {
			panic(r.misplaced("cannot use '...' outside a vararg function"))
		}
		r.advance()
	case numeral, shortString, longString, nilWord, trueWord, falseWord:
		r.advance()
	case '{':
		r.table()
	case functionWord:
		r.advance()
		r.function(r.line)
	default:
		r.suffixed()
	}
}

// suffixed reads a name or an expression in parentheses, and any indexing and calls after it.
func (r *recogniser) suffixed() form {
	result, opener := variable, r.token
	if r.accept('(') {
		r.nested((*recogniser).expression)
		r.close(')', opener)
		result = parenthesised
	} else if !r.accept(name) {
		panic(r.unexpected("unexpected symbol"))
	}
	for {
		switch {
		case r.accept('.'):
			r.expect(name)
			result = variable
		case r.accept('['):
			r.nested((*recogniser).expression)
			r.expect(']')
			result = variable
		case r.accept(':'):
			r.expect(name)
			if !r.arguments() {
				panic(r.unexpected("function arguments expected"))
			}
			result = call
		case r.arguments():
			result = call
		default:
			return result
		}
	}
}

func (r *recogniser) arguments() (found bool) {
	switch opener := r.token; opener.kind {
	case shortString, longString:
		r.advance()
	case '{':
		r.table()
	case '(':
		// Lua overlooks a line break after the name that begins a field, so programs can have one there.
		if opener.line != r.before.line && r.before.start != r.fieldName {
			panic(r.misplaced("ambiguous syntax (function call x new statement)"))
		}
		if r.advance(); r.token.kind != ')' {
			r.nested((*recogniser).expressions)
		}
		r.close(')', opener)
	default:
		return false
	}
	return true
}

func (r *recogniser) table() {
	opener := r.token
	r.advance()
	r.nested((*recogniser).fields)
	r.close('}', opener)
}

func (r *recogniser) fields() {
	for more := true; more && r.token.kind != '}'; more = r.accept(',') || r.accept(';') {
		if r.accept('[') {
			r.nested((*recogniser).expression)
			r.expect(']')
			r.expect('=')
		} else if r.token.kind == name {
			r.fieldName = r.token.start
			if r.peek().kind == '=' {
				r.advance()
				r.advance()
			}
		}
		r.expression()
	}
}
