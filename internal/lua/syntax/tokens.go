package syntax

// kind tells tokens apart. A token of one character, even one that Lua has no use for, has that byte as its kind.
type kind int

const (
	andWord kind = iota + 256
	breakWord
	doWord
	elseWord
	elseifWord
	endWord
	falseWord
	forWord
	functionWord
	ifWord
	inWord
	localWord
	nilWord
	notWord
	orWord
	repeatWord
	returnWord
	thenWord
	trueWord
	untilWord
	whileWord

	// The scanner calls goto a name, since it is a keyword only where a statement begins and another name follows.
	gotoWord

	concat
	dots
	equal
	notEqual
	atMost
	atLeast
	labelMark

	name
	numeral
	shortString
	longString
	endOfSource
	malformed
)

var kindTexts = [...]string{
	andWord: "and", breakWord: "break", doWord: "do", elseWord: "else", elseifWord: "elseif", endWord: "end",
	falseWord: "false", forWord: "for", functionWord: "function", ifWord: "if", inWord: "in", localWord: "local",
	nilWord: "nil", notWord: "not", orWord: "or", repeatWord: "repeat", returnWord: "return", thenWord: "then",
	trueWord: "true", untilWord: "until", whileWord: "while", labelMark: "::", name: "<name>", endOfSource: "<eof>",
}

// String returns what a message calls a token that was expected.
func (k kind) String() string {
	if k < andWord {
		return string(rune(k))
	}
	return kindTexts[k]
}

// keywordsByInitial spares most names any comparison, and all of them a hash.
var keywordsByInitial = func() (table [256][]kind) {
	for k := andWord; k <= whileWord; k++ {
		initial := kindTexts[k][0]
		table[initial] = append(table[initial], k)
	}
	return table
}()

func kindOfWord(word string) kind {
	for _, k := range keywordsByInitial[word[0]] {
		if kindTexts[k] == word {
			return k
		}
	}
	return name
}

// token is the part of the source from start up to end. Its line is the one on which it ends, as in Lua's messages.
type token struct {
	kind             kind
	start, end, line int
}

func endsExpression(k kind) bool {
	switch k {
	case name, numeral, shortString, longString, nilWord, trueWord, falseWord, dots, endWord, ')', ']', '}':
		return true
	}
	return false
}

func mayPrecedeStatement(k kind) bool {
	switch k {
	case ';', doWord, thenWord, elseWord, repeatWord, labelMark:
		return true
	}
	return endsExpression(k)
}

func endsBlock(k kind) bool {
	return k == endWord || k == elseWord || k == elseifWord || k == untilWord || k == endOfSource
}

func isUnaryOperator(k kind) bool { return k == notWord || k == '-' || k == '#' }

func isBinaryOperator(k kind) bool {
	switch k {
	case '+', '-', '*', '/', '%', '^', '<', '>', concat, equal, notEqual, atMost, atLeast, andWord, orWord:
		return true
	}
	return false
}
