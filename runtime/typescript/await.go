package typescript

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sennit/sennit/runtime/internal/lowering"
	"github.com/sennit/sennit/runtime/script"
)

// keyword is await as esbuild prints it.
const keyword = "await "

// lineEnding matches what esbuild counts as one in the place of an error.
var lineEnding = regexp.MustCompile("\r\n|[\r\n\u2028\u2029]")

// lowerAsync lowers a script that awaits at the top level, which esbuild refuses to do for CommonJS.
// It writes the script as an ES module first. While that becomes CommonJS, each top-level await is
// disguised as unary operators, which have its precedence and its width, so the source map stays true.
func lowerAsync(s lowering.Source) (lowering.Result, *script.Error) {
	toModule := options(s)
	// The second transform composes its map with the inline one.
	toModule.Format, toModule.Sourcemap, toModule.Banner = api.FormatESModule, api.SourceMapInline, ""
	// esbuild knows that a unary operator never gives null, and would drop the y of "await x ?? y".
	toModule.Supported["nullish-coalescing"] = false
	// An import() is left for the second transform, which alone can keep its require apart from the script's own.
	toModule.Supported["dynamic-import"] = true
	module := transform(s.Text, toModule)
	if len(module.Errors) > 0 {
		return lowering.Result{}, syntaxError(s, module.Errors[0])
	}
	disguise, found := unusedOperators(module.Code)
	if !found {
		return lowering.Result{}, cannotLower(s, "it holds too many runs of operators such as !~~~~~")
	}

	toCommonJS := options(s)
	toCommonJS.Loader, toCommonJS.KeepNames, toCommonJS.Define = api.LoaderJS, false, nil
	for _, offset := range awaitOffsets(module.Code, toCommonJS) {
		copy(module.Code[offset:], disguise)
	}
	output := api.Transform(string(module.Code), toCommonJS)
	if len(output.Errors) > 0 {
		return lowering.Result{}, cannotLower(s, output.Errors[0].Text)
	}
	text := strings.ReplaceAll(string(output.Code), disguise, keyword)
	return newResult(text, output.Map, true), nil
}

// awaitOffsets finds each top-level await from the error that esbuild gives for it.
func awaitOffsets(module []byte, toCommonJS api.TransformOptions) (offsets []int) {
	lineStarts := []int{0}
	for _, ending := range lineEnding.FindAllIndex(module, -1) {
		lineStarts = append(lineStarts, ending[1])
	}
	toCommonJS.Sourcemap = api.SourceMapNone
	for _, message := range api.Transform(string(module), toCommonJS).Errors {
		if isTopLevelAwait(message) {
			offsets = append(offsets, lineStarts[message.Location.Line-1]+message.Location.Column)
		}
	}
	return offsets
}

// unusedOperators finds a run as wide as the keyword that the code lacks. Only its first operator is !, so
// it cannot overlap itself or a neighbour. Its last is ~, which esbuild does not fold into a constant.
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

func cannotLower(s lowering.Source, reason string) *script.Error {
	return &script.Error{Code: script.Syntax, File: s.Name, Message: "SyntaxError: this script cannot await " +
		"at the top level (" + reason + "); move the code that awaits into an async function"}
}
