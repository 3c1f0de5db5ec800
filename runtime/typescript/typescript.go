// Package typescript gives jsvm ES modules, TypeScript and the syntax that goja lacks, through esbuild. Types are
// dropped, not checked.
//
//	engine := jsvm.Engine(jsvm.WithTransform(typescript.Transform))
//
// goja has no import or export statements of its own: https://github.com/dop251/goja/pull/430
package typescript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// origin is what source maps call the script. It has no ending by which esbuild could judge it.
const origin = "main"

// noInputMap is appended to a script that may have a source-map comment. esbuild follows such a comment in its input,
// but only the last one.
const noInputMap = "\n//# sourceMappingURL=about:blank"

var moduleSyntax = regexp.MustCompile(`(?m)^\s*(import|export)\s*[\s{*"']`)

// Transform is the argument for jsvm.WithTransform. It reads no files and follows no source-map comment.
func Transform(s resolve.Source) (resolve.Lowered, *script.Error) {
	result, failure := lower(s)
	if failure != nil || s.Role != resolve.RoleSnippet {
		return result, failure
	}
	if kept := keepImports(s.Text); kept != "" {
		// This is appended only now, since an unfinished snippet would otherwise run on into it.
		s.Text += kept
		if extended, failure := lower(s); failure == nil {
			return extended, nil
		}
	}
	return result, nil
}

// lower rewrites a script as CommonJS.
func lower(s resolve.Source) (resolve.Lowered, *script.Error) {
	lowered, failure := runPasses(s)
	lowered.Text = adoptGenerators(clearLoopErrors(lowered.Text))
	return lowered, failure
}

// runPasses runs esbuild, which for most scripts takes one pass.
func runPasses(s resolve.Source) (resolve.Lowered, *script.Error) {
	// TypeScript also has import() among its types, which must be gone before the calls are disguised.
	hasTypes := resolve.IsTypeScript(s.Name) && importCalls(s.Text) != nil
	text, o := s.Text, options(s)
	if hasTypes {
		first := transform(text, firstPass(s, api.FormatDefault))
		if len(first.Errors) > 0 {
			return resolve.Lowered{}, syntaxError(s, first.Errors[0])
		}
		text, o = string(first.Code), secondPass(s)
	}
	text, restore := disguiseImports(text, &o)
	run := transform
	if hasTypes {
		run = api.Transform // the inline map is the first pass's
	}
	output := run(text, o)
	restore(&output)
	switch {
	case len(output.Errors) == 0:
		return resolve.Lowered{Text: string(output.Code), Map: output.Map, Origin: origin}, nil
	case slices.ContainsFunc(output.Errors, isTopLevelAwait):
		return lowerAsync(s)
	case hasTypes:
		// The position of the error must refer to the script's own text, and not to the output of the first pass.
		output.Errors = append(transform(s.Text, options(s)).Errors, output.Errors...)
	}
	return resolve.Lowered{}, syntaxError(s, output.Errors[0])
}

// firstPass writes JavaScript that still has its imports, with an inline map for the second pass to build on.
func firstPass(s resolve.Source, format api.Format) api.TransformOptions {
	o := options(s)
	o.Format, o.Sourcemap, o.Banner = format, api.SourceMapInline, ""
	o.Supported["dynamic-import"], o.Supported["import-attributes"] = true, true
	return o
}

// secondPass turns the output of firstPass into CommonJS.
func secondPass(s resolve.Source) api.TransformOptions {
	o := options(s)
	o.Loader, o.KeepNames, o.Define = api.LoaderJS, false, map[string]string{}
	return o
}

// transform runs esbuild on a user's text. api.Transform has no file system, where api.Build has the real one.
func transform(text string, o api.TransformOptions) api.TransformResult {
	if strings.Contains(text, "sourceMappingURL=") {
		if output := api.Transform(text+noInputMap, o); len(output.Errors) == 0 {
			return output
		}
		// The errors must refer to the text as it was given, so it is transformed again without the comment.
		o.Sourcemap = api.SourceMapNone
	}
	return api.Transform(text, o)
}

// options returns the settings for a single pass. Supported names the syntax that goja lacks, which esbuild must
// rewrite.
func options(s resolve.Source) api.TransformOptions {
	o := api.TransformOptions{
		Sourcefile: origin, Loader: api.LoaderJS, Format: api.FormatCommonJS, Platform: api.PlatformNeutral,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		LegalComments: api.LegalCommentsNone, TreeShaking: api.TreeShakingFalse, IgnoreAnnotations: true,
		KeepNames: s.Role != resolve.RoleSnippet, // the calls that it adds would become a snippet's value
		Supported: map[string]bool{
			"async-generator": false, "using": false, "decorators": false,
			"dynamic-import": false, "import-attributes": false, "import-assertions": false, "import-meta": false,
		},
		Define: map[string]string{"import.meta": resolve.MetaName, "require": resolve.RequireName},
	}
	typed := resolve.IsTypeScript(s.Name)
	if typed {
		o.Loader = api.LoaderTS
	}
	if s.IsKnownModule() {
		o.Define["this"] = "undefined"
	}
	if typed || s.IsKnownModule() || moduleSyntax.MatchString(s.Text) {
		o.Banner = `"use strict";`
	}
	return o
}

func isTopLevelAwait(message api.Message) bool {
	return strings.HasPrefix(message.Text, "Top-level await")
}

func syntaxError(s resolve.Source, message api.Message) *script.Error {
	failure := &script.Error{Code: script.Syntax, File: s.Name, Message: "SyntaxError: " + message.Text}
	if strings.Contains(message.Text, "end of file") {
		failure.Cause = script.ErrIncomplete
	}
	if at := message.Location; at != nil {
		failure.Line, failure.Source = at.Line, vmutil.SourceLine(s.Text, at.Line)
		failure.Column = vmutil.SourceColumn(failure.Source, at.Column)
	}
	return failure
}
