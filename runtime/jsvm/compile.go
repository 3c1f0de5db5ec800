package jsvm

import (
	"path"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/bounds"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/regexps"
	"github.com/sennit/sennit/internal/js/repair"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// A file is compiled as the body of a function inside the CommonJS wrapper. With two functions, the file may declare a
// require or __dirname of its own.
const (
	wrapperStart = "(function (exports, require, module, __filename, __dirname) { return "
	plainStart   = wrapperStart + "function () {"
	loweredStart = "(function (exports, require, module, __filename, __dirname, " +
		resolve.RequireName + ", " + resolve.MetaName + ", " + resolve.ImportName + ", " + resolve.Hook +
		") { return "
	wrapperEnd = "\n}})"
)

// code is a compiled script. It is never changed afterwards, so any number of VMs can run it.
type code struct {
	source
	program *goja.Program
	// async says that the script awaits at the top level, and entry that it was compiled for Run. imported says
	// that it was compiled for an import or require.
	async, entry, imported bool
	// linkage is set for lowered code with import or export statements.
	linkage               *resolve.Module
	usesMeta, callsImport bool
	// scoped are the top-level names that the program hands to the scope hook. vars are the names that a snippet
	// declares with var, which are true globals.
	scoped, vars []string
}

func (c *code) Check() error { return nil }
func (c *code) Name() string { return c.name }

// compile tries goja's parser first, and uses the transform only for what that cannot read.
func (e *engine) compile(name, text string, role resolve.Role) (*code, *script.Error) {
	text, failure := vmutil.PrepareSource(name, text, "//", e.MaxSource)
	if failure != nil {
		return nil, failure
	}
	ending := strings.ToLower(path.Ext(name))
	// A snippet that is named as a file needs that file's require.
	wrapped := role != resolve.RoleSnippet || ending == ".js" || ending == ".cjs"
	c := &code{source: source{name: name, text: text, wrapped: wrapped}}
	failure = c.compilePlain(role, e.Transform != nil)
	if e.Transform == nil {
		return c, failure
	}
	typed := resolve.IsTypeScript(name)
	if failure == nil && !typed && ending != ".mjs" || failure != nil && failure.Code != script.Syntax {
		return c, failure
	}
	c, refusal := e.lower(resolve.Source{Name: name, Text: text, Role: role})
	if c == nil && failure != nil && failure.Cause == script.ErrIncomplete && !typed {
		return nil, failure
	}
	return c, refusal
}

// compileModule compiles a file that is known to be an ES module.
func (e *engine) compileModule(name, text string, role resolve.Role) (*code, *script.Error) {
	text, failure := vmutil.PrepareSource(name, text, "//", e.MaxSource)
	if failure != nil {
		return nil, failure
	}
	return e.lower(resolve.Source{Name: name, Text: text, Role: role, IsModule: true})
}

// lower compiles a source through the transform. The code is nil if the transform refuses the source.
func (e *engine) lower(s resolve.Source) (*code, *script.Error) {
	result, refusal := e.Transform(s)
	if refusal != nil {
		return nil, refusal
	}
	c := &code{
		source: source{name: s.Name, text: s.Text, wrapped: true, lowered: true},
		async:  result.Async, callsImport: strings.Contains(result.Text, resolve.ImportName),
		usesMeta: strings.Contains(result.Text, resolve.MetaName),
	}
	return c, c.compileLowered(s, result)
}

// parse turns off source maps. By default goja follows a source-map comment, which lets a script make it read any file
// on the disk.
func parse(name, text string) (*ast.Program, error) {
	return parser.ParseFile(nil, name, text, 0, parser.WithDisableSourceMaps)
}

// compilePlain compiles JavaScript that needs no transform. canLower says that the engine has one to fall back on.
func (c *code) compilePlain(role resolve.Role, canLower bool) *script.Error {
	text := c.text
	if c.wrapped {
		text = plainStart + text + wrapperEnd
	}
	tree, err := parse(c.name, text)
	found := repair.ScanTree(tree, err, text)
	if found.ExceededLimit != "" {
		return &script.Error{Code: fault.Limit, File: c.name, Message: found.ExceededLimit}
	}
	if c.wrapped && (err != nil || wrappedFunction(tree) == nil) {
		// The error would point at the wrapper's closing brackets, so the script is parsed again by itself for a better
		// one.
		if _, bare := parse(c.name, c.text); bare != nil &&
			(err == nil || !strings.Contains(bare.Error(), "Illegal return")) {
			return source{name: c.name, text: c.text}.syntaxError(bare)
		}
	}
	if err != nil {
		return c.syntaxError(err)
	}
	if found.Invalid != nil {
		return c.syntaxError(found.Invalid)
	}
	if found.Await && canLower {
		// goja reads a top-level await (x) as a call of a function named await. Failing here sends it to the transform.
		return &script.Error{Code: script.Syntax, File: c.name, Message: "SyntaxError: await is outside an async function"}
	}
	if c.wrapped {
		found.KeepInBlocks(wrappedFunction(tree), "exports", "require", "module", "__filename", "__dirname")
	}
	if err := found.Hoist(); err != nil {
		return c.syntaxError(err)
	}
	return c.finish(tree, role)
}

// compileLowered compiles the transform's output, with positions that lead back to the source.
func (c *code) compileLowered(s resolve.Source, result resolve.Lowered) *script.Error {
	start := loweredStart + "function () {"
	if c.async {
		start = loweredStart + "async function () {"
	}
	text := start + "\n" + result.Text + wrapperEnd
	tree, err := parse(c.name+resolve.GeneratedSuffix, text)
	found := repair.ScanTree(tree, err, text)
	if found.ExceededLimit != "" {
		return &script.Error{Code: fault.Limit, File: c.name, Message: found.ExceededLimit}
	}
	positions, mapErr := resolve.SourceMap(c.name, result)
	if mapErr != nil {
		return script.AsError(mapErr)
	}
	if list, ok := err.(parser.ErrorList); ok {
		list[0].File.SetSourceMap(positions)
	}
	if err != nil {
		return c.syntaxError(err)
	}
	tree.File.SetSourceMap(positions)
	if found.Invalid != nil {
		return c.syntaxError(found.Invalid)
	}
	function, base := wrappedFunction(tree), file.Idx(tree.File.Base()+len(start)+len("\n"))
	var scope *ast.BlockStatement
	if c.linkage, scope, err = resolve.Split(function, base, s, result); err != nil {
		return script.AsError(err)
	}
	if s.Role != resolve.RoleModule {
		c.scopeFunction(&ast.FunctionLiteral{Body: scope, DeclarationList: function.DeclarationList},
			s.Role == resolve.RoleSnippet)
	}
	failure := c.finish(tree, s.Role)
	if failure == nil && strings.Contains(result.Text, resolve.AsyncGeneratorsName) {
		adoptAsyncGenerators(c.program)
	}
	return failure
}

// finish turns the tree into a program, with the code that hands over its top-level names.
func (c *code) finish(tree *ast.Program, role resolve.Role) *script.Error {
	c.entry, c.imported = role == resolve.RoleEntry, role == resolve.RoleModule
	statements := tree.Body
	if !c.wrapped {
		c.scopeSnippet(tree)
	} else if role != resolve.RoleModule && !c.lowered {
		c.scopeFunction(wrappedFunction(tree), role == resolve.RoleSnippet)
	}
	var err error
	c.program, err = goja.CompileAST(tree, false)
	if err != nil && !c.wrapped && c.scoped != nil {
		// A block is stricter than the top level about names declared twice.
		tree.Body, c.scoped = statements, nil
		c.program, err = goja.CompileAST(tree, false)
	}
	if err != nil {
		return c.syntaxError(err)
	}
	rewriteCode(c.program)
	keepSource(tree.File, c.source)
	return nil
}

// rewriteCode replaces some of goja's instructions. All code passes through it once, that of eval and Function too.
func rewriteCode(program *goja.Program) {
	private.Rewrite(program, func(name string, stock private.Instruction) private.Instruction {
		if name == "callEval" || name == "callEvalStrict" {
			return &directEval{stock, private.OperandCount(stock), name == "callEvalStrict"}
		}
		regexps.RestoreLiteral(name, stock)
		return private.QuickAwait(name, bounds.Instruction(name, repair.Instruction(name, stock)))
	})
}

// wrappedFunction finds the wrapper's inner function, or nil if stray brackets in the script have closed it.
func wrappedFunction(tree *ast.Program) *ast.FunctionLiteral {
	statement, ok := tree.Body[0].(*ast.ExpressionStatement)
	if !ok || len(tree.Body) != 1 {
		return nil
	}
	outer, ok := statement.Expression.(*ast.FunctionLiteral)
	if !ok || len(outer.Body.List) != 1 {
		return nil
	}
	inner, _ := outer.Body.List[0].(*ast.ReturnStatement).Argument.(*ast.FunctionLiteral)
	return inner
}

func (s source) syntaxError(err error) *script.Error {
	failure := &script.Error{Code: script.Syntax, Message: err.Error(), File: s.name}
	switch err := err.(type) {
	case parser.ErrorList:
		failure.Message = err[0].Message
		failure.Line, failure.Column, failure.Source = s.locate(err[0].File.Position(err[0].Offset))
	case *goja.CompilerSyntaxError:
		failure.Message = err.Message
		if err.File != nil {
			failure.Line, failure.Column, failure.Source = s.locate(err.File.Position(err.Offset))
		}
	}
	if strings.Contains(failure.Message, "Unexpected end of input") {
		failure.Cause = script.ErrIncomplete
	}
	if s.lowered && strings.Contains(failure.Message, "'super' keyword") { // the transform has accepted it
		failure.Message = "super in an async generator is not supported; call it through an ordinary method"
	}
	failure.Message = "SyntaxError: " + failure.Message
	return failure
}
