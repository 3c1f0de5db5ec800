package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/codec"
	"github.com/sennit/sennit/internal/js/realm"
)

const prelude = `const log = console.log, fails = f => { try { f(); log("no error") } catch (e) { log(e.name) } };`

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func newVM(t testing.TB, stdout, stderr io.Writer) *goja.Runtime {
	vm := goja.New()
	b, err := adapter.New(vm)
	if err != nil {
		t.Fatal(err)
	}
	realm.Must(vm.Set("console", NewConsole(vm, b, stdout, stderr)))
	realm.Must(vm.Set("TextEncoder", codec.TextEncoder(vm, b)))
	realm.Must(vm.Set("TextDecoder", codec.TextDecoder(vm, b)))
	return vm
}

// output marks each write to stderr.
func output(t *testing.T, code string) string {
	t.Helper()
	var out strings.Builder
	vm := newVM(t, &out, writerFunc(func(p []byte) (int, error) { return out.WriteString("stderr: " + string(p)) }))
	if _, err := vm.RunScript("case.js", prelude+"\n"+code); err != nil {
		t.Errorf("%s\nthrew %v", code, err)
	}
	return out.String()
}

// nodeOutputs is output for Node 20, whose formatting later versions have changed.
func nodeOutputs(t *testing.T, programs []string) (outputs []string) {
	if version, err := exec.Command("node", "--version").Output(); err != nil ||
		!strings.HasPrefix(string(version), "v20.") {
		t.Skip("Node 20 is not installed")
	}
	input, err := json.Marshal(programs)
	realm.Must(err)
	node := exec.Command("node", "-e", `
		process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(code => {
			let out = "";
			const marked = mark => ({ write(text) { out += mark + text } });
			const options = { stdout: marked(""), stderr: marked("stderr: "), colorMode: false, ignoreErrors: false };
			new Function("console", process.argv[1] + code)(new console.Console(options));
			return out;
		})))`, prelude)
	node.Stdin, node.Stderr = strings.NewReader(string(input)), os.Stderr
	result, err := node.Output()
	realm.Must(err)
	realm.Must(json.Unmarshal(result, &outputs))
	return outputs
}

func TestCases(t *testing.T) {
	file, err := os.ReadFile("testdata/cases.txt")
	realm.Must(err)
	var programs, wants []string
	for _, entry := range strings.Split(strings.ReplaceAll(string(file), "\r\n", "\n"), ">>> ")[1:] {
		code, want, _ := strings.Cut(entry, "\n")
		programs, wants = append(programs, code), append(wants, want)
		if got := output(t, code); got != want {
			t.Errorf("%s\ngot\n%swant\n%s", code, got, want)
		}
	}
	t.Run("node", func(t *testing.T) {
		for i, got := range nodeOutputs(t, programs) {
			if got != wants[i] {
				t.Errorf("%s\nNode gives\n%swant\n%s", programs[i], got, wants[i])
			}
		}
	})
}

func randomValue(r *rand.Rand, depth int) string {
	if depth == 0 || r.IntN(5) == 0 {
		return []string{
			fmt.Sprint(r.IntN(1 << r.IntN(20))), fmt.Sprint(r.IntN(100)), "null",
			fmt.Sprintf("%q", strings.Repeat([]string{"x", "ab\n", "語"}[r.IntN(3)], r.IntN(1<<r.IntN(6)))),
		}[r.IntN(4)]
	}
	form := [][2]string{{"[%s]", "%.0s%s"}, {"{%s}", "k%s: %s"}, {"new Set([%s])", "%.0s%s"},
		{"new Map([%s])", "[%s, %s]"}}[r.IntN(4)]
	items := make([]string, r.IntN([]int{0, 130, 12, 5, 3}[depth]))
	for i := range items {
		items[i] = fmt.Sprintf(form[1], fmt.Sprint(i), randomValue(r, depth-1))
	}
	return fmt.Sprintf(form[0], strings.Join(items[:r.IntN(len(items)+1)], ","))
}

func TestRandomValuesMatchNode(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	programs := make([]string, 1000)
	for i := range programs {
		programs[i] = "log(" + randomValue(r, 1+i%4) + ")"
	}
	for i, want := range nodeOutputs(t, programs) {
		if got := output(t, programs[i]); got != want {
			t.Fatalf("%s\ngot\n%swant\n%s", programs[i], got, want)
		}
	}
}

func TestOutputThatNodeCannotCheck(t *testing.T) {
	for code, pattern := range map[string]string{
		`function f() { return new TypeError("m") } log(f())`:                    `TypeError: m\n    at f \(case.js:2:\d+\)\n    at case.js:2:\d+`,
		`console.trace("%d", 1)`:                                                 `stderr: Trace: 1\n    at case.js:2:\d+`,
		`console.time(); console.timeEnd(); console.timeEnd()`:                   `default: [\d.]+m?s\nstderr: Warning: there is no timer .*`,
		`log(new TextDecoder("latin1").decode(new Uint8Array([128, 129, 233])))`: "€\u0081é",
		`let o = {}; for (let i = 0; i < 1e5; i++) o = Object.create(o); log(o)`: `\{\}`,
		`const p = Proxy.revocable({}, {}); p.revoke(); log(p.proxy)`:            `<Revoked Proxy>`,
	} {
		if got := output(t, code); !regexp.MustCompile("^" + pattern + "\n$").MatchString(got) {
			t.Errorf("%s gave %q", code, got)
		}
	}
}

func TestEveryWebEncodingDecodes(t *testing.T) {
	for name := range strings.FieldsSeq(`utf-8 ibm866 iso-8859-2 iso-8859-3 iso-8859-4 iso-8859-5 iso-8859-6 iso-8859-7
		iso-8859-8 iso-8859-8-i iso-8859-10 iso-8859-13 iso-8859-14 iso-8859-15 iso-8859-16 koi8-r koi8-u macintosh
		windows-874 windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256
		windows-1257 windows-1258 x-mac-cyrillic gbk gb18030 big5 euc-jp iso-2022-jp shift_jis euc-kr`) {
		if got := output(t, `const d = new TextDecoder("`+name+
			`"); log(d.encoding, d.decode(new Uint8Array([65])))`); got != name+" A\n" {
			t.Errorf("%s gave %q", name, got)
		}
	}
}

// Node reads these as iconv does, and not as the Encoding Standard says.
func TestTextDecoderKeepsTheWebsReadings(t *testing.T) {
	got := output(t, `for (const [label, ...bytes] of [["koi8-u", 0xae], ["big5", 0xf9, 0xfe], ["gbk", 0xa3, 0xa0],
		["gb18030", 0xa3, 0xa0, 0xfe, 0x51]]) log(new TextDecoder(label).decode(new Uint8Array(bytes)))`)
	if want := "\u045e\n\uffed\n\u3000\n\u3000\ue816\n"; got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}

func TestFailedWriteIsThrown(t *testing.T) {
	writes := 0
	full := writerFunc(func([]byte) (int, error) { writes++; return 0, io.ErrShortWrite })
	thrown, err := newVM(t, full, full).RunString(`try { console.log("a", 1, {}) } catch (e) { e }`)
	realm.Must(err)
	failure, ok := errors.AsType[*fault.Error](adapter.Cause(thrown))
	if !ok || failure.Code != fault.IO || !errors.Is(failure, io.ErrShortWrite) || writes != 1 {
		t.Errorf("got %v after %d writes", thrown, writes)
	}
}

func TestDurationText(t *testing.T) {
	for duration, want := range map[time.Duration]string{
		1500 * time.Microsecond: "1.5ms", 2 * time.Second: "2.000s",
		61 * time.Second: "1:01.000 (m:ss.mmm)", 61 * time.Minute: "1:01:00.000 (h:mm:ss.mmm)",
	} {
		if got := durationText(duration); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func BenchmarkLog(b *testing.B) {
	vm := newVM(b, io.Discard, io.Discard)
	b.ReportAllocs()
	_, err := vm.RunString(fmt.Sprintf(`for (let i = 0; i < %d; i++) console.log("row", i)`, b.N))
	realm.Must(err)
}
