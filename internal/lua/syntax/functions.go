package syntax

// FunctionText finds a function in a source that has been parsed, by its number from 1 among all those there. It returns
// the text from the function's parameters to its end, and the line on which that begins.
func FunctionText(source string, number int) (text string, line int) {
	s := scanner{source: source, line: 1}
	for number > 0 && s.token.kind != endOfSource {
		if s.next(); s.token.kind == functionWord {
			number--
		}
	}
	for s.token.kind != '(' && s.token.kind != endOfSource {
		s.next()
	}
	start, line := s.token.start, s.token.line
	for open := 1; open > 0 && s.token.kind != endOfSource; {
		switch s.next(); s.token.kind {
		case functionWord, doWord, ifWord:
			open++
		case endWord:
			open--
		}
	}
	return source[start:s.token.end], line
}
