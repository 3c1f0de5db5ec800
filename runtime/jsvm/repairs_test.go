package jsvm_test

import (
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/script"
)

func TestSurrogatesAreToldApartAndTheRepairIsStillNeeded(t *testing.T) {
	const pair = `[\ud800-\udbff][\udc00-\udfff]`
	for _, source := range []string{
		`/PAIR/.test("😀") && !/PAIR/.test("\ud83d\ud83d")`,
		`"a😀b".match(/PAIR|[^\ud800-\udfff]/g).join() === "a,😀,b"`,
		`"a😀b".replace(RegExp(/PAIR/.source), "-") === "a-b"`,
		`"a😀b".split(Object.freeze(/PAIR/)).join() === "a,b"`,
		`"a😀".search(/PAIR/.source) === 1`,
		`[..."😀😎".matchAll(/PAIR/g)].length === 2`,
		`(0, eval)(String(/PAIR/)).test("😀")`,
		`/x/.compile(/PAIR/.source).test("😀")`,
		`(r => r.test("😀") && r.source + r === String.raw` + "`PAIR/PAIR/`" + `)(/PAIR/)`,
		`/(😀)(?<𝒜>😎)/.exec("😀😎")?.groups.𝒜 === "😎"`,
		`/^\ud83d{2}$/.test("\ud83d\ud83d")`,
		`/[\udc00-\udfff][\u{d800}-\u{dbff}]/u.test("\udc00\ud800") && !/[\ud800-\udbff]/u.test("\u{20000}")`,
	} {
		source = strings.ReplaceAll(source, "PAIR", pair)
		evaluates(t, start(t, script.Config{}), source, "true")
		if stock, err := goja.New().RunString(source); err != nil || stock.ToBoolean() {
			t.Errorf("goja gives %v, %v for %s, so the repair may be needless", stock, err, source)
		}
	}
}

func TestExecFollowsAChangeOfSubject(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `{
		const word = /\w/g, accents = "é".repeat(100), texts = [accents + "abcd", accents + "wxyz"];
		[0, 0, 1, 0].map(i => word.exec(texts[i])[0]).join("")
	}`, "abyd")
}

func TestShiftAndPopAgreeWithTheStockEngine(t *testing.T) {
	const program = `(() => {
		let seed = 1;
		const random = n => (seed = seed * 48271 % 2147483647) % n, log = [];
		const common = [a => a.shift(), a => a.shift(), a => a.pop(), a => a.push(random(9), 1), a => a.unshift(7)];
		const rare = [a => a.length = random(9), a => delete a[random(4)], Object.freeze, Object.seal,
			Object.preventExtensions, a => a.splice(1, 1), a => Object.defineProperty(a, "length", {writable: false})];
		for (let round = 0; round < 300; round++) {
			const list = [1, 2, 3, 4, 5];
			let last;
			for (let step = 0; step < 12 && !Object.isFrozen(list); step++) {
				const change = round % 2 && step === 3 ? rare[random(rare.length)] : common[random(common.length)];
				try { last = change(list) } catch (e) { log.push(e.name); break }
				log.push(last + ":" + list + ":" + Object.keys(list));
			}
		}
		return log.join(";");
	})()`
	// goja's own fast paths are not exact, so the reference hides each array behind a proxy.
	want, err := goja.New().RunString(strings.Replace(program, "[1, 2, 3, 4, 5]", "new Proxy([1, 2, 3, 4, 5], {})", 1))
	if err != nil {
		t.Fatal(err)
	}
	got, err := start(t, script.Config{}).Eval(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	wanted := strings.Split(want.String(), ";")
	for i, step := range strings.Split(got.(string), ";") {
		if step != wanted[i] {
			t.Fatalf("step %d gave %s, want %s, after %q", i, step, wanted[i], wanted[max(i-4, 0):i])
		}
	}
}

func TestWriteTakesAnEncoding(t *testing.T) {
	for arguments, want := range map[string]string{
		`"48690a", "hex"`: "Hi\n", `"48zz69", "HEX"`: "H", `"SG\nk=", "base64"`: "Hi", `"-_8", "base64url"`: "\xfb\xff",
		`"SGkKS", "base64"`: "Hi\n", `"é", "latin1"`: "\xe9", `"é", "utf16le"`: "\xe9\x00", `"é", () => {}`: "é",
		`new Uint8Array([52, 56]), "hex"`: "48",
	} {
		var out strings.Builder
		run(t, start(t, script.Config{Stdout: &out}), "process.stdout.write("+arguments+")")
		if out.String() != want {
			t.Errorf("write(%s) gave %q, want %q", arguments, out.String(), want)
		}
	}
	evaluates(t, start(t, script.Config{}), `try { process.stdout.write("a", "hax") } catch (e) { e.name }`, "TypeError")
}

func BenchmarkGrowth(b *testing.B) {
	const text = `const text = "é" + " word ab".repeat(50000);`
	for name, source := range map[string]string{
		"shift":    `const queue = Array.from({length: 30000}, (_, i) => i); while (queue.length) queue.shift()`,
		"matchAll": text + `for (const _ of text.matchAll(/\w+/g));`,
		"exec":     text + `for (const word = /\w+/g; word.exec(text););`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(b, start(b, script.Config{}), source)
			}
		})
	}
}
