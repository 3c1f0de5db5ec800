// Package typescript gives jsvm ES modules, TypeScript and the syntax that goja
// lacks, through esbuild. Types are dropped, not checked.
//
//	engine := jsvm.Engine(jsvm.WithTransform(typescript.Transform))
package typescript

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sennit/sennit/runtime/internal/lowering"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/script"
)

const origin = "script:main"

var moduleSyntax = regexp.MustCompile(`(?m)^\s*(import|export)\s*[\s{*"']`)

// Transform is the argument for jsvm.WithTransform. It reads no files.
func Transform(s lowering.Source) (lowering.Result, *script.Error) {
	built := api.Build(options(s, false))
	async := s.Role != lowering.Module && slices.ContainsFunc(built.Errors, isTopLevelAwait)
	if async {
		built = api.Build(options(s, true))
	}
	if len(built.Errors) > 0 {
		return lowering.Result{}, syntaxError(s, built.Errors[0])
	}
	if kept := keepImports(s.Text); s.Role == lowering.Snippet && kept != "" {
		// Only now, or an unfinished snippet would run on into the addition.
		s.Text += kept
		if extended := api.Build(options(s, async)); len(extended.Errors) == 0 {
			built = extended
		}
	}
	result := lowering.Result{Async: async, Origin: origin}
	for _, file := range built.OutputFiles {
		if strings.HasSuffix(file.Path, ".map") {
			result.Map = file.Contents
		} else {
			result.Text = string(file.Contents)
		}
	}
	return result, nil
}

func options(s lowering.Source, async bool) api.BuildOptions {
	o := api.BuildOptions{
		EntryPoints: []string{"main"}, Outfile: "out.js", Format: api.FormatCommonJS, Platform: api.PlatformNeutral,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, LegalComments: api.LegalCommentsNone,
		TreeShaking: api.TreeShakingFalse, IgnoreAnnotations: true, TsconfigRaw: "{}",
		KeepNames: s.Role != lowering.Snippet, // the calls that it adds would become a snippet's value
		Supported: map[string]bool{
			"async-generator": false, "for-await": false, "using": false, "decorators": false,
			"dynamic-import": false, "import-attributes": false, "import-assertions": false, "import-meta": false,
		},
		Define:  map[string]string{"import.meta": "module.meta"},
		Plugins: []api.Plugin{{Name: "sennit", Setup: func(build api.PluginBuild) { serve(build, s) }}},
	}
	if ending := strings.ToLower(path.Ext(s.Name)); ending == ".mjs" || ending == ".ts" || moduleSyntax.MatchString(s.Text) {
		o.Banner = map[string]string{"js": `"use strict";`}
	}
	if async {
		// Only ES output may await at the top level, and bundling is what rids it of import and export.
		o.Format, o.Bundle = api.FormatESModule, true
		if s.Role == lowering.Entry {
			o.EntryPoints = []string{"exporter"}
		}
	}
	return o
}

// serve answers for every path, so that esbuild never looks at the disk. An import
// becomes a module that calls require.
func serve(build api.PluginBuild, s lowering.Source) {
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		switch {
		case args.Kind == api.ResolveEntryPoint || args.Namespace == "script" && args.Importer == "exporter":
			return api.OnResolveResult{Namespace: "script", Path: path.Base(args.Path)}, nil
		case args.Kind == api.ResolveJSImportStatement:
			// The suffix keeps esbuild from judging the module by its ending.
			return api.OnResolveResult{Namespace: "import", Path: args.Path + ".js"}, nil
		}
		return api.OnResolveResult{Path: args.Path, External: true}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		text, loader := s.Text, api.LoaderJS
		switch {
		case args.Namespace == "import":
			name, err := json.Marshal(strings.TrimSuffix(args.Path, ".js"))
			if err != nil {
				return api.OnLoadResult{}, err
			}
			text = "module.exports = require(" + string(name) + ")"
		case args.Path == "exporter":
			text = `import * as all from "main"; if (Object.keys(all).length) module.exports = all; export {}`
		case strings.EqualFold(path.Ext(s.Name), ".ts"):
			loader = api.LoaderTS
		}
		return api.OnLoadResult{Contents: &text, Loader: loader}, nil
	})
}

func isTopLevelAwait(message api.Message) bool {
	return strings.HasPrefix(message.Text, "Top-level await")
}

func syntaxError(s lowering.Source, message api.Message) *script.Error {
	failure := &script.Error{Code: script.Syntax, File: s.Name, Message: "SyntaxError: " + message.Text}
	if isTopLevelAwait(message) {
		failure.Message = "SyntaxError: only the entry file may use await at the top level; " +
			"export an async function or a promise from this module, and await it there"
	}
	if strings.Contains(message.Text, "end of file") {
		failure.Cause = script.ErrIncomplete
	}
	if place := message.Location; place != nil {
		failure.Line, failure.Source = place.Line, source.Line(s.Text, place.Line)
		failure.Column = source.Column(failure.Source, place.Column)
	}
	return failure
}
