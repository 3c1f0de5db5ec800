package typescript

import (
	"bytes"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/internal/sys/textutil"
	"github.com/sennit/sennit/runtime/script"
)

// These are await, and the start of a loop with it, as esbuild prints them.
const (
	keyword   = "await "
	loopStart = "for await ("
)

var ownLabels = textutil.LazyRegexp(`(\S+: )*$`)

// lowerAsync lowers a script that awaits at the top level. goja has no top-level await, and esbuild refuses to pass one
// through to CommonJS: https://github.com/evanw/esbuild/issues/2742
//
// So the script is first written as an ES module. While that becomes CommonJS, each top-level await is disguised as a
// run of unary operators. They have the keyword's precedence and its width, so the source map stays right. Likewise a
// loop of for await becomes a plain one with a label. esbuild could lower those, but nested ones would share variables.
func lowerAsync(s resolve.Source) (resolve.Lowered, *script.Error) {
	toModule := firstPass(s, api.FormatESModule)
	// esbuild knows that a unary operator never gives null, and would drop the y of "await x ?? y".
	toModule.Supported["nullish-coalescing"] = false
	module := transform(s.Text, toModule)
	if len(module.Errors) > 0 {
		return resolve.Lowered{}, syntaxError(s, module.Errors[0])
	}
	disguise, found := unusedOperators(module.Code)
	if !found {
		return resolve.Lowered{}, cannotLower(s, "it holds too many runs of operators such as !~~~~~")
	}

	toCommonJS := secondPass(s)
	text, restore := disguiseImports(string(module.Code), &toCommonJS)
	code := []byte(text)
	disguises := []string{disguise, keyword}
	nextLabel := unusedLabels(text)
	for _, offset := range awaitOffsets(text, toCommonJS) {
		if start := offset - len("for "); start >= 0 && strings.HasPrefix(text[start:], loopStart) {
			// esbuild lets continue name only the label that is nearest to its loop.
			labels := ownLabels().FindString(text[strings.LastIndexByte(text[:start], '\n')+1 : start])
			labelled := nextLabel() + ": " + labels + "for ("
			copy(code[start-len(labels):], labelled)
			disguises = append(disguises, labelled, labels+loopStart)
		} else {
			copy(code[offset:], disguise)
		}
	}
	output := api.Transform(string(code), toCommonJS)
	restore(&output)
	if len(output.Errors) > 0 {
		return resolve.Lowered{}, cannotLower(s, output.Errors[0].Text)
	}
	text = strings.NewReplacer(disguises...).Replace(string(output.Code))
	return resolve.Lowered{Text: text, Async: true, Map: output.Map, Origin: origin}, nil
}

// awaitOffsets finds each top-level await from the error that esbuild gives for it.
func awaitOffsets(module string, toCommonJS api.TransformOptions) (offsets []int) {
	lineStarts := resolve.LineStarts(module)
	toCommonJS.Sourcemap = api.SourceMapNone
	for _, message := range api.Transform(module, toCommonJS).Errors {
		if isTopLevelAwait(message) {
			offsets = append(offsets, lineStarts[message.Location.Line-1]+message.Location.Column)
		}
	}
	return offsets
}

// unusedOperators finds a run of unary operators that is as wide as the keyword, and does not occur in the code. Only
// its first operator is !, so it cannot overlap itself or a neighbour. Its last is ~, which esbuild does not fold into
// a constant.
func unusedOperators(code []byte) (run string, found bool) {
	const operators = "~-+"
	for n := range 3 * 3 * 3 * 3 {
		run := string([]byte{'!', operators[n%3], operators[n/3%3], operators[n/9%3], operators[n/27], '~'})
		if !strings.Contains(run, "--") && !strings.Contains(run, "++") && !bytes.Contains(code, []byte(run)) {
			return run, true
		}
	}
	return "", false
}

// unusedLabels returns a function that gives labels of four characters, which do not occur in the code. They run out
// only after 46,656, and the next is then a syntax error.
func unusedLabels(code string) func() string {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyz"
	const base = len(digits)
	n := 0
	return func() string {
		for ; n < base*base*base; n++ {
			label := string([]byte{'$', digits[n/base/base], digits[n/base%base], digits[n%base]})
			if !strings.Contains(code, label+":") {
				n++
				return label
			}
		}
		return "####"
	}
}

func cannotLower(s resolve.Source, reason string) *script.Error {
	return &script.Error{Code: script.Syntax, File: s.Name, Message: "SyntaxError: this script cannot await " +
		"at the top level (" + reason + "); move the code that awaits into an async function"}
}

var loopRethrow = textutil.LazyRegexp(
	`(\(yield new __await\d*\(\w+\.call\(\w+\)\)\);\s+\} finally \{\s+if \(\w+\)\s+throw )(\w+)\[0\];`)

// clearLoopErrors mends the code that esbuild writes for a loop of for await in an async generator. That keeps the
// loop's error in a var, and would throw it again whenever the loop next ended.
func clearLoopErrors(code string) string {
	if !strings.Contains(code, "__forAwait") {
		return code
	}
	return loopRethrow().ReplaceAllString(code, "$1[$2[0], $2 = null][0];")
}

var generatorResult = textutil.LazyRegexp(`(\.apply\(__this\d*, __arguments\d*\), .*\("return"\), )(it\d*);`)

// adoptGenerators has esbuild's helper pass each async generator that it makes to jsvm, which gives it its class.
func adoptGenerators(code string) string {
	if !strings.Contains(code, "__asyncGenerator") {
		return code
	}
	return generatorResult().ReplaceAllString(code, "${1}"+resolve.AsyncGeneratorsName+".adoptObject($2);")
}
