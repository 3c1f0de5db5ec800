package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/sennit/sennit/internal/sys/textutil"
)

// This file gives a lowered ES module back its phases. esbuild writes CommonJS, in which each import runs the other
// module on the spot, and that breaks cycles of imports. The language first loads the whole graph, then matches the
// names, and only then runs any body: https://tc39.es/ecma262/#sec-cyclic-module-records
//
// Split rewrites the tree to make those steps separate calls.

// Hook names the function that the rewritten code calls, with a Step and one more argument.
const Hook = "__sennitLink"

// Step is what the code asks of Hook. The steps come in this order.
type Step int64

// The steps. A module that has no top-level await is compiled as a generator, so that it can pause between them. An
// imported one yields instead of calling Link.
const (
	Export Step = iota // takes an object with a getter for each export
	Load               // takes the index of a request, and returns the object that holds its names
	Link               // says that the graph is loaded; an imported module awaits the result before it goes on
	Run                // takes the index of a request, whose module must run now
	Wait               // returns a promise if some of the imports are still waiting, and the same one when it is called again
)

// Module is what a file's import and export statements say.
type Module struct {
	Requests []Request
	Exports  map[string]Binding
}

// Request is an import statement, or an export statement with "from".
type Request struct {
	Specifier  string
	Attributes map[string]string
	Names      []Name
	// Namespace is for "* as name", and Star for a bare "export *".
	Namespace, Star bool
}

// Name is a name that a request imports.
type Name struct {
	Text string
	// Offset is its position in the source, in bytes.
	Offset int
	// MayBeType says that TypeScript never uses it as a value, so the other module need not have it.
	MayBeType bool
}

// Binding is what an export refers to: a variable of the module, or a name that one of its requests imports.
type Binding struct {
	Name string
	// Request is an index into Requests, or Local.
	Request int
	// Namespace says that it is the whole of the requested module, and so has no Name.
	Namespace bool
}

// Local marks a Binding that is a variable of the module itself.
const Local = -1

// importUse matches an imported name as the transform writes it.
var importUse = textutil.LazyRegexp(`import_[\w$]+\.[\w$]+`)

// splitter is the state of one call of Split.
type splitter struct {
	function *ast.FunctionLiteral
	source   Source
	// output is the lowered text, and origin the name that the transform had for the source.
	output, origin string
	// base is the index of the output's first byte in the tree.
	base    file.Idx
	origins *origins

	module Module
	// hasExports says that there is an export statement, even an empty one.
	hasExports bool
	// holders has the variable that holds each request's names.
	holders []string
	getters *ast.ObjectLiteral
	// The statements are sorted into those that run before linking, the calls that run the imports, and the rest.
	prologue, runs, body []ast.Statement
	// lexical has the positions of the var statements that have become let or const.
	lexical map[file.Idx]bool
}

// Split rewrites function, whose body is the lowered text and begins at base. The module is nil for a script that has
// no import or export statements and is not known to be an ES module. scope is the block that declares the top-level
// names.
func Split(function *ast.FunctionLiteral, base file.Idx, source Source, result Lowered) (
	module *Module, scope *ast.BlockStatement, err error,
) {
	s := &splitter{
		function: function, source: source, output: result.Text, origin: result.Origin, base: base,
		lexical: map[file.Idx]bool{},
	}
	if s.origins, err = newOrigins(source.Text, result); err != nil {
		return nil, nil, err
	}
	directives := s.sort(function.Body.List)
	if len(s.module.Requests) > 0 || s.hasExports || source.IsKnownModule() ||
		result.Async && source.Role == RoleModule {
		module = &s.module
		s.readExports()
		s.markTypes()
		strict := &ast.StringLiteral{Idx: base, Literal: `"use strict"`, Value: "use strict"}
		directives = slices.Insert(directives, 0, ast.Statement(&ast.ExpressionStatement{Expression: strict}))
		s.prologue = slices.Concat(s.prologue, []ast.Statement{s.pause()}, s.runs, s.awaitImports())
		function.Generator = !function.Async
	}
	function.Body.List, scope = s.restoreScope(s.prologue, s.body)
	function.Body.List = append(directives, function.Body.List...)
	function.DeclarationList = slices.DeleteFunc(function.DeclarationList, func(d *ast.VariableDeclaration) bool {
		return s.lexical[d.Var]
	})
	return module, scope, nil
}

// sort divides the statements between the prologue and the body. The prologue gets all that must be ready before
// another module of a cycle calls one of this module's functions.
func (s *splitter) sort(statements []ast.Statement) (directives []ast.Statement) {
	for i, statement := range statements {
		switch {
		case i == len(directives) && isDirective(statement):
			directives = append(directives, statement)
		case s.body == nil && isHelper(statement) && !s.isScriptsVariable(statement),
			s.hasExports && namesFunction(statement, statements[i-1]):
			s.prologue = append(s.prologue, statement)
		case !s.takeExports(statement) && !s.takeRequest(statement):
			s.body = append(s.body, statement)
		}
	}
	return directives
}

func isDirective(statement ast.Statement) bool {
	_, ok := expressionOf(statement).(*ast.StringLiteral)
	return ok
}

// namesFunction reports whether a statement is the call that esbuild adds after a function declaration, to give the
// function the name that it has in the source.
func namesFunction(statement, previous ast.Statement) bool {
	declaration, ok := previous.(*ast.FunctionDeclaration)
	call := callOf(expressionOf(statement), "__name", 2)
	return ok && call != nil && nameOf(call.ArgumentList[0]) == nameOf(declaration.Function.Name)
}

// isHelper reports whether a statement looks like the declaration of one of esbuild's helper functions.
func isHelper(statement ast.Statement) bool {
	name, value := declared(statement)
	if !strings.HasPrefix(name, "__") {
		return false
	}
	for {
		member, ok := value.(*ast.DotExpression)
		if !ok {
			break
		}
		value = member.Left
	}
	switch value.(type) {
	case *ast.ArrowFunctionLiteral, *ast.FunctionLiteral:
		return true
	}
	return slices.Contains([]string{"Object", "Reflect", "Math"}, nameOf(value)) || name == "__decoratorStrings"
}

// isScriptsVariable reports whether a statement that looks like a helper is in the script's source. If so, it must wait
// for the imports.
func (s *splitter) isScriptsVariable(statement ast.Statement) bool {
	name, _ := declared(statement)
	words := s.firstWords(statement)
	first := words.next()
	if first.is("export") {
		first = words.next()
	}
	return s.runs != nil && first.is("var") && words.next().is(name)
}

// takeExports reports whether a statement is part of esbuild's code for the exports. It replaces that code with the
// step Export.
func (s *splitter) takeExports(statement ast.Statement) bool {
	if assignment, ok := expressionOf(statement).(*ast.AssignExpression); ok {
		if callOf(assignment.Right, "__toCommonJS", 1) == nil || s.isBundled(statement, "__toCommonJS") {
			return false
		}
		// All that came before is the transform's own, and the last of it is the object's declaration.
		s.hasExports, s.prologue, s.body = true, append(s.prologue, s.body[:len(s.body)-1]...), nil
		return true
	}
	call := callOf(expressionOf(statement), "__export", 2)
	if call == nil || s.isBundled(statement, "__export") {
		return false
	}
	s.getters = call.ArgumentList[1].(*ast.ObjectLiteral)
	s.prologue = append(s.prologue, &ast.ExpressionStatement{Expression: hook(call, Export, s.getters)})
	return true
}

// isBundled reports whether a call of one of esbuild's helpers was already in the source, as it is in a file that
// esbuild has bundled. The calls that our transform adds come before all of the script, and the source map does not
// lead from them to the same words.
func (s *splitter) isBundled(statement ast.Statement, helper string) bool {
	if s.hasExports || len(s.body) == 0 {
		return true
	}
	name, _ := declared(s.body[len(s.body)-1])
	first := s.firstWords(statement).next()
	return !strings.HasPrefix(name, s.origin+"_exports") ||
		(first.is("module") || first.is(helper)) && strings.Contains(s.source.Text, helper)
}

// takeRequest reports whether a statement comes from an import, and replaces it with the steps Load and Run. Only those
// statements call require, since the script's own calls have been renamed.
func (s *splitter) takeRequest(statement ast.Statement) bool {
	holder, value := declared(statement)
	if call := callOf(expressionOf(statement), "__reExport", 3); call != nil {
		value = call.ArgumentList[1]
	} else if call, ok := value.(*ast.CallExpression); ok && nameOf(call.Callee) == "__toESM" &&
		len(call.ArgumentList) > 0 {
		value = call.ArgumentList[0]
	}
	call := callOf(value, "require", 1)
	if call == nil {
		return false
	}
	specifier, isLiteral := call.ArgumentList[0].(*ast.StringLiteral)
	offset, isWritten := s.originOf(statement)
	if !isLiteral || !isWritten {
		return false
	}
	request, ok := parseRequest(s.source.Text, offset)
	if !ok {
		return false
	}
	request.Specifier = specifier.Value.String()
	index := number(call.Idx0(), int64(len(s.module.Requests)))
	if holder == "" {
		statement = &ast.ExpressionStatement{Expression: hook(call, Load, index)}
	} else {
		statement.(*ast.VariableStatement).List[0].Initializer = hook(call, Load, index)
	}
	s.module.Requests, s.holders = append(s.module.Requests, request), append(s.holders, holder)
	s.prologue = append(s.prologue, statement)
	s.runs = append(s.runs, &ast.ExpressionStatement{Expression: hook(call, Run, index)})
	return true
}

// pause returns the statement at which the module waits for the rest of its graph. Nothing imports an entry before it
// runs, so an entry links its graph there and goes straight on.
func (s *splitter) pause() ast.Statement {
	switch {
	case s.source.Role != RoleModule:
		return &ast.ExpressionStatement{Expression: s.step(Link)}
	case s.function.Async:
		return s.suspend(s.base, s.step(Link))
	}
	return s.suspend(s.base, nil)
}

// awaitImports returns the statement that holds the body back while an import waits at a top-level await.
func (s *splitter) awaitImports() []ast.Statement {
	if s.runs == nil {
		return nil
	}
	// The body's first instructions may have no position of their own, and then take that of the last import.
	last := expressionOf(s.runs[len(s.runs)-1]).(*ast.CallExpression)
	wait := func() ast.Expression { return hook(last, Wait, number(last.Idx0(), 0)) }
	return []ast.Statement{&ast.IfStatement{If: last.Idx0(), Test: wait(), Consequent: s.suspend(last.Idx0(), wait())}}
}

func (s *splitter) suspend(at file.Idx, value ast.Expression) ast.Statement {
	if s.function.Async {
		return &ast.ExpressionStatement{Expression: &ast.AwaitExpression{Await: at, Argument: value}}
	}
	return &ast.ExpressionStatement{Expression: &ast.YieldExpression{Yield: at, Argument: value}}
}

// step makes a call of Hook that belongs to no statement of the source.
func (s *splitter) step(step Step) ast.Expression {
	at := &ast.CallExpression{Callee: &ast.Identifier{Idx: s.base}, LeftParenthesis: s.base, RightParenthesis: s.base}
	return hook(at, step, number(s.base, 0))
}

// readExports finds what each export refers to, from the getter that esbuild has written for it.
func (s *splitter) readExports() {
	s.module.Exports = map[string]Binding{}
	if s.getters == nil {
		return
	}
	requests := map[string]int{}
	for i, holder := range s.holders {
		requests[holder] = i
	}
	for _, property := range s.getters.Value {
		getter := property.(*ast.PropertyKeyed)
		value := getter.Value.(*ast.ArrowFunctionLiteral).Body.(*ast.ExpressionBody).Expression
		binding := Binding{Name: nameOf(value), Request: Local}
		switch member := value.(type) {
		case *ast.Identifier:
			if request, isHolder := requests[binding.Name]; isHolder {
				binding = Binding{Request: request, Namespace: true}
			}
		case *ast.DotExpression:
			binding = Binding{Name: member.Identifier.Name.String(), Request: requests[nameOf(member.Left)]}
		case *ast.BracketExpression:
			binding = Binding{Name: member.Member.(*ast.StringLiteral).Value.String(), Request: requests[nameOf(member.Left)]}
		}
		s.module.Exports[getter.Key.(*ast.StringLiteral).Value.String()] = binding
	}
}

// markTypes finds the imported names that a TypeScript file only passes on or never uses. esbuild sees one file at a
// time, so it cannot tell whether those are types, and keeps them: https://github.com/evanw/esbuild/issues/314
func (s *splitter) markTypes() {
	if !IsTypeScript(s.source.Name) {
		return
	}
	code := s.output
	if s.getters != nil {
		code = code[s.getters.RightBrace-s.base:]
	}
	code, _, _ = strings.Cut(code, "var "+KeptImportsName+" = ")
	used := map[string]bool{}
	for _, at := range importUse().FindAllStringIndex(code, -1) {
		// "export default Name" passes a name on too.
		if !strings.HasSuffix(code[:at[0]], "_default = ") || !strings.HasPrefix(code[at[1]:], ";") {
			used[code[at[0]:at[1]]] = true
		}
	}
	for i, request := range s.module.Requests {
		for j, name := range request.Names {
			request.Names[j].MayBeType = !request.Namespace && !used[s.holders[i]+"."+name.Text]
		}
	}
}

func (s *splitter) originOf(statement ast.Statement) (offset int, found bool) {
	return s.origins.find(int(statement.Idx0() - s.base))
}

// hook makes a call of Hook at the position of another call, so that an error's stack points to the import.
func hook(at *ast.CallExpression, step Step, argument ast.Expression) ast.Expression {
	return &ast.CallExpression{
		Callee:          &ast.Identifier{Name: Hook, Idx: at.Idx0()},
		ArgumentList:    []ast.Expression{number(at.Idx0(), int64(step)), argument},
		LeftParenthesis: at.LeftParenthesis, RightParenthesis: at.RightParenthesis,
	}
}

func number(at file.Idx, value int64) ast.Expression {
	return &ast.NumberLiteral{Idx: at, Literal: strconv.FormatInt(value, 10), Value: value}
}

func expressionOf(statement ast.Statement) ast.Expression {
	if statement, ok := statement.(*ast.ExpressionStatement); ok {
		return statement.Expression
	}
	return nil
}

// declared returns the name and value of a var statement that declares one name, and "" for any other statement.
func declared(statement ast.Statement) (name string, value ast.Expression) {
	if statement, ok := statement.(*ast.VariableStatement); ok && len(statement.List) == 1 {
		if name := nameOf(statement.List[0].Target); name != "" {
			return name, statement.List[0].Initializer
		}
	}
	return "", nil
}

func nameOf(node ast.Node) string {
	if identifier, ok := node.(*ast.Identifier); ok {
		return identifier.Name.String()
	}
	return ""
}

// callOf returns value if it calls the named function with that many arguments.
func callOf(value ast.Expression, name string, count int) *ast.CallExpression {
	if call, ok := value.(*ast.CallExpression); ok && nameOf(call.Callee) == name && len(call.ArgumentList) == count {
		return call
	}
	return nil
}
