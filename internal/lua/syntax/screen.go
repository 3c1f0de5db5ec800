package syntax

// screen watches the tokens for the invalid programs that the engine's parser accepts. It knows too little of the
// grammar to be sure, so it may also suspect a valid one, which then costs a run of the recogniser.
type screen struct {
	blocks   []scope
	brackets int
	// unary counts the operators in a row that may be unary.
	unary int
	// inParameters holds from the word function to the end of its parameters.
	inParameters bool
	// noCall says that the last token is a name or a parenthesis which cannot be called: the end of a list of
	// parameters, or what follows local or goto.
	noCall bool
}

// scope says what a block allows.
type scope struct {
	inLoop, vararg bool
	// loopAhead says that the next do opens the body of a loop.
	loopAhead bool
}

func newScreen() *screen { return &screen{blocks: []scope{{vararg: true}}} }

// suspects takes each token in turn, until it has returned true.
func (s *screen) suspects(before, t token) bool {
	current := &s.blocks[len(s.blocks)-1]
	noCall := s.noCall
	s.noCall = t.kind == localWord || t.kind == gotoWord || noCall && (t.kind == name || t.kind == ',')
	if s.unary++; !isUnaryOperator(t.kind) {
		s.unary = 0
	}
	switch t.kind {
	case ',', ';':
		return before.kind == ',' || before.kind == ';' // the engine accepts {1,,2}
	case '(':
		// The engine accepts a call whose arguments begin on a new line, and (f()) as a statement.
		surelyCall := (before.kind == name || before.kind == ')' || before.kind == ']') && !noCall && before.line == t.line
		if !surelyCall && !s.inParameters && mayPrecedeStatement(before.kind) {
			return true
		}
		s.brackets++
	case '[', '{':
		s.brackets++
	case ')':
		s.noCall, s.inParameters = s.inParameters, false
		s.brackets--
	case ']', '}':
		s.brackets--
	case dots:
		current.vararg = current.vararg || s.inParameters
		return !current.vararg
	case breakWord:
		return !current.inLoop
	case forWord, whileWord:
		current.loopAhead = true
	case doWord, ifWord, repeatWord:
		inner := scope{inLoop: current.inLoop || current.loopAhead || t.kind == repeatWord, vararg: current.vararg}
		current.loopAhead = false
		s.blocks = append(s.blocks, inner)
	case functionWord:
		s.inParameters = true
		s.blocks = append(s.blocks, scope{})
	case endWord, untilWord:
		s.blocks = s.blocks[:len(s.blocks)-1]
		return len(s.blocks) == 0
	}
	return len(s.blocks)-1+s.brackets > maxNesting || s.unary > maxNesting
}
