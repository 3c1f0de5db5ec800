package table

import "slices"

// rule is one stage of the inference. apply returns a better draft, the same one, or an error that refuses the file.
// name and reason document the stage, and the tests have for each name a file that is misread without that rule.
type rule struct {
	name      string
	reason    string
	apply     func(draft) (draft, error)
	needsRows bool
}

func stage(name, reason string, apply func(draft) (draft, error)) rule {
	return rule{name: name, reason: reason, apply: apply}
}

func choice(name, reason string, choose func(draft) draft) rule {
	return stage(name, reason, func(d draft) (draft, error) { return choose(d), nil })
}

func refusal(name, reason string, check func(draft) error) rule {
	return stage(name, reason, func(d draft) (draft, error) { return d, check(d) })
}

// onRows wraps rules so that they are skipped for a table without rows.
func onRows(rules ...rule) []rule {
	for i := range rules {
		rules[i].needsRows = true
	}
	return rules
}

// topRules find how the lines are split, and where the rows begin.
var topRules = slices.Concat(
	[]rule{
		choice("quoted text", "quotes around all text, and no number, tell the two apart", findQuotedText),
		choice("separator", "the right one frees numbers on the most lines", findSeparator),
		choice("delimited text", "spaces free the numbers inside cells of text too", preferDelimitedText),
		choice("tab comments", "a comment after a tab looks like one more cell", findTabComments),
		choice("quoted words", "R quotes between spaces, but embeddings have quotes as words", findQuotedWords),
		choice("backslashes", "some programs write one before a quote inside a cell", findBackslashes),
		stage("quoted lines", "a quoted cell may hold line ends", joinQuotedLines),
		choice("count line", "word2vec's first line reads as a row", findCountLine),
		stage("no numbers", "only an empty table may have none", acceptEmptyTable),
	},
	onRows(
		choice("columns", "the rows must be known to tell what is not one", findColumns),
		choice("header comment", "its words would count as names", dropHeaderComment),
		choice("units", "a line of them would be the header, or a damaged row", findUnits),
		stage("first row", "titles and a header come before it", findFirstRow),
	),
	[]rule{choice("columns again", "a header with numbers in it has now lost its vote", findColumns)},
)

// rules run in this order, and each sees only the draft that the one before it gave.
var rules = slices.Concat(
	[]rule{
		refusal("zero byte", "UTF-16 without a mark is valid UTF-8", checkZeroByte),
		refusal("other format", "libsvm and JSON have numbers between spaces too", checkOtherFormat),
	},
	topRules,
	[]rule{refusal("text option", "a misspelt name would leave its column numeric", checkTextOption)},
	onRows(
		refusal("label columns option", "a position past the last column is a mistake", checkLabelColumns),
		refusal("all text", "a few cells of text read as numbers by chance", checkSomeNumbers),
		refusal("lone column", "the rows may have lost their other cells", checkLoneColumn),
		refusal("lone comma", "it may be a separator or a decimal mark", checkLoneComma),
		refusal("comma in number", "two columns may be one", checkCommaInNumber),
		refusal("space in number", "one column may be two", checkSpaceInNumber),
		refusal("numeric header", "years and steps name columns", checkNumericHeader),
		refusal("lone text", "damage cannot be outvoted in a tiny file", checkLoneText),
		refusal("code as number", "an id with a D or an E reads as a wrong number", checkCodes),
	),
	[]rule{stage("decimal mark", "it decides what every point and comma means", findDecimal)},
	onRows(
		refusal("point in number", "where semicolons separate cells, points often separate thousands", checkPoints),
		choice("tags", "hashtags and colours begin as comments do", findTags),
		choice("tokens", "an embedding's token may hold or be a space", findTokens),
		choice("column warnings", "a column of mixed cells has two readings", warnOfColumns),
		choice("comma warning", "it is the decimal mark in many locales", warnOfComma),
		choice("prose warning", "sentences with numbers in them line up by chance", warnOfProse),
		choice("footer warning", "notes below a table may be damaged rows", warnOfFooter),
	),
)
