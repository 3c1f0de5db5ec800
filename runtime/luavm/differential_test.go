package luavm

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

var programCount = flag.Int("programs", 600, "how many random programs to compare with lua5.1")

// prelude lets every generated expression run without an error, and prints only what two Luas must agree on.
const prelude = `
local function show(v)
	if type(v) == "number" then return v ~= v and "nan" or string.format("%.14g", v) end
	if type(v) == "table" then return "{" .. show(v[1] ~= v and type(v[1]) ~= "table" and v[1]) .. "}" end
	return type(v) == "function" and "f" or tostring(v):sub(1, 40)
end
function out(...)
	local t = {}
	for i = 1, select("#", ...) do t[i] = show((select(i, ...))) end
	print(table.concat(t, " "))
end
function num(v) return type(v) == "number" and v == v and v > -1e6 and v < 1e6 and math.floor(v) or 3 end
function str(v) return type(v) == "string" and #v < 40 and v or "ab 12" end
function key(v) return (type(v) == "string" or v == true) and v or math.abs(num(v)) % 4 + 1 end
function many(...) return ... end
function none() end
local events = {__index = function(_, k) return k end, __call = function(_, ...) return ... end}
for _, event in ipairs({"add", "mul", "sub", "unm", "concat", "eq", "lt", "newindex"}) do
	events["__" .. event] = function(a, b, c) out(event, type(a), type(b), c) return type(a) == "table" and a.v end
end
function meta(v) return setmetatable({v = v or false}, events) end
function locals()
	for i = 1, 200 do
		local name, v = debug.getlocal(2, i)
		if name and name:find("^v") then out(name, v) end
	end
end
`

// generator writes a random program that always ends.
type generator struct {
	*rand.Rand
	locals         []string
	names          int
	inLoop, vararg bool
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) fresh() string {
	if g.names++; len(g.locals) > 0 && g.IntN(5) == 0 {
		return g.locals[g.IntN(len(g.locals))]
	}
	return fmt.Sprint("v", g.names)
}

func (g *generator) variable() string {
	if len(g.locals) == 0 || g.IntN(8) == 0 {
		return g.pick("G1", "G2")
	}
	return g.locals[g.IntN(len(g.locals))]
}

func (g *generator) list(least, most int, item func() string) string {
	items := make([]string, least+g.IntN(most-least+1))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, ", ")
}

func (g *generator) exprs(least, depth int) string {
	return g.list(least, 3, func() string { return g.expr(depth) })
}

// fill replaces E with an expression, V with a variable and L with a list.
func (g *generator) fill(template string, depth int) string {
	var text strings.Builder
	for _, r := range template {
		switch r {
		case 'E':
			text.WriteString(g.expr(depth))
		case 'V':
			text.WriteString(g.variable())
		case 'L':
			text.WriteString(g.exprs(1, depth))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

func (g *generator) expr(depth int) string {
	if depth <= 0 || g.IntN(4) == 0 {
		if g.vararg && g.IntN(8) == 0 {
			return g.pick("...", "(...)")
		}
		return g.fill(g.pick("V", "V", "V", "V", "nil", "true", "false", "0", "1", "007", "2.5", "-1", `"a"`, `"010"`,
			"none()"), 0)
	}
	return g.fill(g.pick(
		"E and E", "E or E", "(E and E)", "(E or E)", "not E", "(E) == (E)", "(V ~= nil)", "(num(E) < num(E))",
		"(num(E) + num(E))", "(num(E) % 3)", "(num(E) ^ 3)", "(1.5 ^ (num(E) % 9))", "(-num(E))", `("010" * num(E))`,
		"(str(E) .. num(E) + 0.5 .. str(E))", `(str(V) .. ((E) and "p" .. num(V) + 0.5 or "q"))`,
		"many(L)", "(many(L))", "select('#', L)", "({L})[1]", "({x = E, E, y = many(L)})[2]", "T[key(E)]", "T.x", "O:id(L)",
		"many(O).id(E, L)", "((E) and O or O):id(L)", "#{(E) or 1}", "T[(E) and 1 or 'x']",
		"str(E):match('(%a*)%s*(%d?)')", "str(E):gsub('%w', '%0%0', 2)", "str(E):find('%f[%d]')",
		"('%5.1f|%-4s|%x'):format(num(E), str(E):sub(1, 3), 255)",
		"(meta(E) + (E))", "(2 * meta(E))", "(1 - meta(E))", "(-meta(E))", "(str(E) .. meta('m') .. 1 .. str(V))",
		"(meta(E) == meta(E))", "(meta(E) <= meta(E))", "(meta(E) > meta(E))", "meta()[key(E)]", "meta()(L)",
	), depth-1)
}

func (g *generator) block(depth int, locals ...string) string {
	outer := g.locals
	defer func() { g.locals = outer }()
	g.locals = append(outer[:len(outer):len(outer)], locals...)
	var text strings.Builder
	for range g.IntN(5) {
		text.WriteString(g.stmt(depth) + ";\n")
	}
	if g.inLoop && g.IntN(6) == 0 {
		text.WriteString("break\n")
	}
	return text.String()
}

func (g *generator) loop(depth int, locals ...string) string {
	defer func(outer bool) { g.inLoop = outer }(g.inLoop)
	g.inLoop = true
	return g.block(depth, locals...)
}

func (g *generator) function(depth int, ending string) string {
	defer func(loop, vararg bool, locals []string) { g.inLoop, g.vararg, g.locals = loop, vararg, locals }(g.inLoop,
		g.vararg, g.locals)
	parameter := g.fresh()
	g.inLoop, g.vararg, g.locals = false, g.IntN(2) == 0, append(g.locals[:len(g.locals):len(g.locals)], parameter)
	if g.vararg {
		parameter += ", ..."
	}
	return "function(" + parameter + ")\n" + g.block(depth) + g.fill(ending, 2) + " end"
}

func (g *generator) stmt(depth int) string {
	choice := g.IntN(20)
	if depth--; depth < 0 {
		choice %= 9
	}
	switch name, other := g.fresh(), g.fresh(); choice {
	case 0, 1:
		text := "local " + g.pick(name+", "+other+" = ", other+", "+name+" = ") + g.exprs(1, 2)
		g.locals = append(g.locals[:len(g.locals):len(g.locals)], name, other)
		return text
	case 2, 3:
		target := func() string { return g.fill(g.pick("V", "V", "V", "T.x", "T[key(V)]", "meta().x"), 0) }
		return g.list(1, 3, target) + " = " + g.exprs(1, 2)
	case 4, 5:
		return g.fill("V = E", 3)
	case 6, 7:
		return g.fill(g.pick("out(V, L)", "out(V, L)", "out(V, L)", "locals()",
			"print(select(2, pcall(function() local x = V; local _ = "+
				g.pick("x.a.b.c", "V.a.b()", "T.a.b", "V:a()", "1 + none", "x .. T", "#T[0]", "-O.id", "x < O")+
				" end)))"), 2)
	case 8:
		variable := g.variable()
		return "F[#F + 1] = function(v) local old = " + variable + "; " + variable + " = v; return old end"
	case 9, 10:
		return "if " + g.expr(2) + " then\n" + g.block(depth) + g.pick("", "else\n"+g.block(depth), "elseif "+g.expr(1)+
			" then\n"+g.block(depth)) + "end"
	case 11:
		return "for " + name + " = " + g.fill(g.pick("1, 2", "3, 1, -2", "1, 0", "many(O):id(1), num(E) % 3",
			"(E) and 1 or 2, #many({1, 2}), '1'"), 1) + " do\n" + g.loop(depth, name) + "end"
	case 12:
		return "for " + name + ", " + other + " in " +
			g.fill(g.pick("ipairs({4, 5})", "next, {7}", "next, {}, nil, 1", "next, many({E})", "str(E):gmatch('%a+')",
				"many(_G).ipairs({L})"), 1) + " do\n" + g.loop(depth, name, other) + "end"
	case 13:
		return "do local n = 0; local function more() n = n + 1; return n < 3 end; while " +
			g.fill(g.pick("more()", "(E) and more()", "more() and (E)"), 1) + " do\n" + g.loop(depth) + "end end"
	case 14:
		return "do local n = 0; local function done() n = n + 1; return n > 1 end; repeat\n" + g.loop(depth) +
			"until done() or " + g.pick("false", "G1") + " end"
	case 15:
		return "out(pcall(" + g.function(depth, g.pick("return L", "error({E})", "error(str(E), 0)")) + ", " + g.exprs(1, 1) +
			"))"
	case 16:
		return "out(xpcall(" + g.function(depth, g.pick("return L", "error({E})")) + ", function(e) return e, 1 end))"
	case 17:
		return "do local co = coroutine.wrap(" + g.function(depth, g.pick("V, V = coroutine.yield(L) return V",
			"return coroutine.yield(L)", "local a, b = coroutine.yield() return b, a")) +
			g.fill("); out(co(L)); out(co(", 1) + g.exprs(0, 1) + ")) end"
	case 18:
		return "out((" + g.function(depth, "return L") + ")(" + g.exprs(0, 1) + "))"
	}
	return "if #F > 0 then out(F[#F](" + g.expr(1) + ")) end"
}

func randomProgram(seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	var text strings.Builder
	for range 6 {
		text.WriteString(g.stmt(3) + ";\n")
	}
	return fmt.Sprintf("print('program %d'); G1, G2, T, F, O = nil, 2, {}, {}, {id = function(_, ...) return ... end};\n",
		seed) +
		"assert(loadstring([==[" + text.String() + g.fill("out(V, V, V, T[1], T.x) for i, f in ipairs(F) do out(f(i)) end",
		0) + "]==]))();\n"
}

func TestRandomProgramsAgreeWithLua(t *testing.T) {
	compareWithLua(t, *programCount, prelude, randomProgram)
}

// withStockTables relies on any setup giving a VM those, on which the loop takes none of its fast paths.
var withStockTables = WithSetup(func(*lua.LState) error { return nil })

func TestRandomProgramsAgreeWithLuaUnderASetup(t *testing.T) {
	compareWithLua(t, *programCount/2, prelude, randomProgram, withStockTables)
}

func compareWithLua(t *testing.T, count int, prelude string, randomProgram func(seed int) string, options ...Option) {
	if _, err := exec.LookPath("lua5.1"); err != nil {
		t.Skip("lua5.1 is not installed")
	}
	const batch = 100
	for first := 0; first < count && !t.Failed(); first += batch {
		source := prelude
		for seed := first; seed < first+batch; seed++ {
			source += randomProgram(seed)
		}
		reference := exec.Command("lua5.1", "-")
		reference.Stdin = strings.NewReader(source)
		want, err := reference.CombinedOutput()
		if err != nil {
			t.Fatalf("lua5.1: %v: %s", err, want[max(len(want)-500, 0):])
		}
		got, err := output(t, "random", source, options...)
		gotParts, wantParts := strings.Split(got, "program "), strings.Split(string(want), "program ")
		for i, part := range gotParts {
			gotLines, wantLines := strings.Split(part, "\n"), strings.Split(wantParts[i], "\n")
			for line := range min(len(gotLines), len(wantLines)) {
				if gotLines[line] != wantLines[line] {
					t.Fatalf("output line %d: got %q (%v), want %q from\n%s", line, gotLines[line], err, wantLines[line],
						randomProgram(first+i-1))
				}
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
