package typescript

import (
	"bytes"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/script"
)

// keyword is await as esbuild prints it.
const keyword = "await "

// lowerAsync lowers a script that awaits at the top level. goja has no top-level await, and esbuild refuses to pass one
// through to CommonJS: https://github.com/evanw/esbuild/issues/2742
//
// So the script is first written as an ES module. While that becomes CommonJS, each top-level await is disguised as a
// run of unary operators. They have the keyword's precedence and its width, so the source map stays right.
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
	for _, offset := range awaitOffsets(text, toCommonJS) {
		copy(code[offset:], disguise)
	}
	output := api.Transform(string(code), toCommonJS)
	restore(&output)
	if len(output.Errors) > 0 {
		return resolve.Lowered{}, cannotLower(s, output.Errors[0].Text)
	}
	text = strings.ReplaceAll(string(output.Code), disguise, keyword)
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

func cannotLower(s resolve.Source, reason string) *script.Error {
	return &script.Error{Code: script.Syntax, File: s.Name, Message: "SyntaxError: this script cannot await " +
		"at the top level (" + reason + "); move the code that awaits into an async function"}
}
