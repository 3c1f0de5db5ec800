package regexps

import (
	"math"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

type noLimits struct{}

func (noLimits) MaxBytes() int                  { return math.MaxInt }
func (noLimits) Check(float64)                  {}
func (noLimits) Announce(float64)               {}
func (noLimits) Refuse(format string, _ ...any) { panic(format) }
func (noLimits) Poll()                          {}

func newRuntime(t testing.TB) *goja.Runtime {
	if err := private.Check(); err != nil {
		t.Fatal(err)
	}
	vm := goja.New()
	Install(vm, vm.Get("RegExp").(*goja.Object), noLimits{})
	return vm
}

// randomUses applies each method to random patterns and subjects. make decides the class of the patterns.
const randomUses = `(make => {
	let seed = 7, names = 0
	const random = n => (seed = seed * 48271 % 2147483647) % n, pick = list => list[random(list.length)], log = []
	const atom = depth => depth > 1 || random(3) ? pick(["a", "b", "é", ".", "[^a]", "😀", " "]) :
		pick(["(", "(?:", "(?<n" + names++ + ">"]) + choice(depth + 1) + ")"
	const term = depth => random(9) ? atom(depth) + pick(["", "", "*", "+", "?", "*?"]) : pick(["^", "$", "\\b", "(?!b)"])
	const terms = depth => Array.from({length: random(3)}, () => term(depth)).join("")
	const choice = depth => random(4) ? terms(depth) : terms(depth) + "|" + terms(depth)
	for (let round = 0; round < 1500; round++) {
		names = 0
		const source = choice(0), flags = pick(["", "g", "y", "gy", "u", "gu", "yu", "gyu"]), start = random(4)
		const piece = Array.from({length: random(7)}, () => pick(["a", "a", "b", " ", "é", "😀"])).join("")
		const text = round % 100 ? piece : (piece + "\n").repeat(300), limit = pick([undefined, 2, 0])
		const template = pick(["-", "$1$2", "$&$$", "$<n0>$<x", "$01$10$0$", round % 100 ? "$'$\x60" : ""])
		for (const use of [
			p => p.exec(text)?.[0], p => p.test(text), p => text.match(p), p => text.search(p), p => text.split(p, limit),
			p => text.replace(p, template), p => text.replace(p, (...all) => JSON.stringify(all.filter(x => x !== text))),
		]) {
			const pattern = make(source, flags)
			pattern.lastIndex = start
			log.push(escape(JSON.stringify([source, flags, piece, start, String(use), use(pattern), pattern.lastIndex])))
		}
	}
	return log.join("\n")
})`

// The reference is goja's general code, which it runs for a subclass. That code calls our exec too.
func TestMethodsAgreeWithTheGeneralCode(t *testing.T) {
	const subclass = `(Plain => (source, flags) => new Plain(source, flags))(class extends RegExp {})`
	lines := func(vm *goja.Runtime, maker string) []string {
		log, err := vm.RunString(randomUses + "(" + maker + ")")
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(log.String(), "\n")
	}
	got, plain, stock := lines(newRuntime(t), "RegExp"), lines(newRuntime(t), subclass), lines(goja.New(), subclass)
	for i := range got {
		// goja's own exec loses some captures, so it is compared only on the first two uses, which show none.
		const uses = 7
		if got[i] != plain[i] || i%uses < 2 && got[i] != stock[i] {
			t.Fatalf("  got %s\nplain %s\nstock %s", got[i], plain[i], stock[i])
		}
	}
}

func FuzzReplaceText(f *testing.F) {
	f.Add("a-b-c", "-", "$&$'$`$$$1$<a>$", true)
	f.Add("éaéaé", "aé", "[$&]", false)
	f.Add("é😀", "", "-", true)
	f.Add("abc", "é", "x", true)
	vm := newRuntime(f)
	f.Fuzz(func(t *testing.T, text, sought, template string, all bool) {
		value := func(s string) goja.String { return vm.ToValue(strings.ToValidUTF8(s, "?")).(goja.String) }
		name := map[bool]string{false: "replace", true: "replaceAll"}[all]
		stock, _ := goja.AssertFunction(value("").ToObject(vm).Get(name))
		want, err := stock(value(text), value(sought), value(template))
		got := ReplaceText(vm, noLimits{}, value(text), value(sought), value(template), all)
		if err != nil || !got.SameAs(want) {
			t.Errorf("got %q, want %q, %v", got, want, err)
		}
	})
}

func FuzzExceededLimit(f *testing.F) {
	f.Add(`(?:[(*]\(a+)`)
	f.Fuzz(func(t *testing.T, source string) {
		// Inside a class or after a backslash, nothing counts but the length.
		quoted := strings.NewReplacer(`\`, `\\`, "(", `\(`, "[", `\[`).Replace(source)
		if len(source) < maxDepth && (ExceededLimit(source) != "" || ExceededLimit(quoted+strings.Repeat("[(]", maxDepth+1)) != "" ||
			ExceededLimit(strings.Repeat("(", maxDepth+1)+source) == "") {
			t.Errorf("%q is measured wrongly", source)
		}
	})
}
