package node_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

// feeder is a script's standard output. It answers the line "more TEXT" by writing TEXT to the script's standard input,
// and the line "close" by closing that, so that a script decides when its input comes.
type feeder struct {
	input   io.WriteCloser
	printed strings.Builder
	done    int
}

func (f *feeder) Write(data []byte) (int, error) {
	f.printed.Write(data)
	for line := range strings.Lines(f.printed.String()[f.done:]) {
		if text, ok := strings.CutPrefix(line, "more "); ok {
			_, _ = io.WriteString(f.input, strings.ReplaceAll(text, "|", "\n")) // the script would print something else
		} else if line == "close\n" {
			_ = f.input.Close()
		}
		f.done += len(line)
	}
	return len(data), nil
}

func pipe(t *testing.T) (from, to *os.File) {
	from, to, err := os.Pipe()
	succeed(t, err)
	t.Cleanup(func() { _, _ = from.Close(), to.Close() })
	return from, to
}

func printedWithInput(t *testing.T, e script.Engine, source string) string {
	from, to := pipe(t)
	out := &feeder{input: to}
	vm, err := script.New(e, script.Config{Modules: std.Modules(std.Stdio(from, nil)), Stdout: out, Exit: true})
	succeed(t, err)
	succeed(t, vm.Run(t.Context(), "case.js", source), vm.Close())
	return out.printed.String()
}

const stdinPrelude = `const fs = require("fs"), { log } = console, show = x => log(JSON.stringify(x && String(x)));`

// The input stays open unless a script closes it, so most of these end only because they have let go of it.
func TestStandardInputAgreesWithNode(t *testing.T) {
	needNode(t)
	for name, source := range map[string]string{
		"untouched": `log(stdin.fd, stdin.isTTY, stdin.readableFlowing, stdin.setRawMode,
			stdin instanceof require("stream").Readable)`,
		"to its end": `stdin.setEncoding("utf8").on("data", text => (show(text), log("close"))).on("end", () => log("end"));
			setTimeout(log, 5, "more é")`,
		"paused":    `stdin.on("data", data => (show(data), setImmediate(() => stdin.pause()))); log("more a")`,
		"destroyed": `stdin.resume().on("close", () => log("closed")); setTimeout(() => stdin.destroy(), 5)`,
		"unref":     `stdin.resume().unref(); setTimeout(log, 5, "timer")`,
		"ref again": `stdin.on("data", data => (show(data), stdin.unref())).unref().ref(); log("more a")`,
		"resumed": `stdin.on("data", data => (show(data), stdin.destroy()));
			setTimeout(() => { stdin.pause(); log("more a"); setTimeout(() => stdin.resume(), 5) }, 5)`,
		"readable after a pause": `stdin.resume(); setTimeout(() => { stdin.pause(); setTimeout(() => {
			stdin.once("readable", () => (show(stdin.read()), stdin.destroy())); log("more a") }, 5) }, 5)`,
		"polled": `stdin.pause(); log("more a");
			const timer = setInterval(() => { const got = stdin.read();
				if (got) clearInterval(timer), show(got), stdin.destroy() }, 1)`,
		"questions": `const lines = require("readline").createInterface({ input: stdin }); log("more a");
			lines.question("", a => { lines.question("", b => (log(a, b), setImmediate(() => lines.close()))); log("more b") })`,
		"piped": `stdin.on("end", () => log("end")).once("data", () => setTimeout(log, 1, "close")).pipe(process.stdout);
			log("more a")`,
		"by descriptor": `fs.read(0, Buffer.alloc(9), 0, 2, null, (error, count, bytes) => {
				show(bytes.subarray(0, count)); log("close"); fs.readFile(0, "utf8", (error, rest) => show(rest)) });
			setTimeout(log, 5, "more abcd")`,
	} {
		if name != "by descriptor" { // in Node, reading process.stdin makes fs.read fail with EAGAIN
			source = "const { stdin } = process;" + source
		}
		t.Run(name, func(t *testing.T) {
			from, to := pipe(t)
			want := &feeder{input: to}
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			reference := exec.CommandContext(ctx, "node", "-e", "{"+stdinPrelude+source+"}")
			reference.Stdin, reference.Stdout, reference.Stderr = from, want, t.Output()
			succeed(t, reference.Run())
			inBothPlaces(t, func(t *testing.T, e script.Engine) {
				compare(t, printedWithInput(t, e, stdinPrelude+source), want.printed.String())
			})
		})
	}
}

// Node reads on after such a pause, and so never ends if the pipe stays open.
func TestPausingStandardInputInItsListenerLetsAScriptEnd(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		const source = stdinPrelude + `const { stdin } = process;
stdin.on("data", data => (show(data), stdin.pause())); log("more a")`
		compare(t, printedWithInput(t, e, source), "more a\n"+`"a\n"`+"\n")
	})
}

func TestTheReadersOfStandardInputLoseNothing(t *testing.T) {
	const source = stdinPrelude + `
const files = require("sennit/files"), { stdin } = process, byte = Buffer.alloc(1), got = [];
stdin.on("data", data => { got.push(String(data)); log("close"); }).on("end", () => log(JSON.stringify(got)));
setTimeout(() => { // the stream is waiting by now
  log("more abc|two|three");
  fs.readSync(0, byte);
  got.push(String(byte), files.lines("-")[Symbol.iterator]().next().value);
}, 20);`
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		compare(t, printedWithInput(t, e, source), "more abc|two|three\nclose\n"+`["a","bc","two\nthree\n"]`+"\n")
	})
}

func TestAFailedReadOfStandardInputIsAnError(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		input := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(errors.New("cut off")))
		vm, err := script.New(e, script.Config{Modules: std.Modules(std.Stdio(input, nil))})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "case.js",
			`require("assert").rejects(process.stdin.toArray(), { code: "EIO", message: /cut off/ })`), vm.Close())
	})
}

func TestAWaitForStandardInputEndsWithItsCall(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		from, to := pipe(t)
		out := &feeder{input: to}
		vm, err := script.New(e, script.Config{
			Modules: std.Modules(std.Stdio(from, nil)), Stdout: out, OnError: func(err error) { t.Error(err) },
		})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "first.js",
			`process.stdin.on("data", data => console.log(String(data).trim(), process.stdin.pause().fd)).unref();
			setTimeout(Number, 20)`),
			vm.Run(t.Context(), "second.js", `process.stdin.ref(); console.log("more a")`))
		compare(t, out.printed.String(), "more a\na 0\n")
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		err = vm.Run(ctx, "third.js", `process.stdin.resume().on("error", Number)`)
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		succeed(t, vm.Close())
	})
}

func TestATerminalIsMeasuredAndRestored(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
		if err != nil {
			t.Skip("this system lacks pseudo-terminals:", err)
		}
		defer func() { _ = keyboard.Close() }()
		number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
		succeed(t, err, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0),
			unix.IoctlSetWinsize(int(keyboard.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 11, Col: 77}))
		terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
		succeed(t, err)
		defer func() { _ = terminal.Close() }()
		settings := func() unix.Termios {
			found, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
			succeed(t, err)
			return *found
		}
		before, screen := settings(), io.Writer(terminal)
		if strings.HasSuffix(t.Name(), "in-process") {
			screen = struct{ *os.File }{terminal} // the command's output is such a wrapper
		}
		vm, err := script.New(e, script.Config{
			Modules: std.Modules(std.AllFiles(), std.Stdio(terminal, screen)),
			Trusted: true, Stdin: terminal, Stdout: screen,
		})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "raw.js", fsPrelude+`const { stdin, stdout } = process, tty = require("tty");
assert.deepEqual([stdout.isTTY, stdout.columns, stdout.rows, stdin.isTTY, stdin.setRawMode(true).isRaw],
  [true, 77, 11, true, true]);
assert(stdout instanceof tty.WriteStream && stdin instanceof tty.ReadStream);
assert(stdout.hasColors(256, { TERM: "xterm-256color" }) && !stdout.hasColors({ TERM: "xterm", NO_COLOR: "1" }));`))
		_, err = keyboard.WriteString("k") // without raw mode, this would wait for the end of its line
		succeed(t, err, vm.Run(t.Context(), "key.js", `process.stdin.once("data", key => {
  process.stdout.cursorTo(2); process.stdout.clearLine(0); process.stdout.write(key + "\n"); process.stdin.pause() })`))
		const want = "\x1b[3G\x1b[2Kk\r\n"
		shown := make([]byte, len(want))
		_, err = io.ReadFull(keyboard, shown)
		succeed(t, err, vm.Close())
		if string(shown) != want || settings() != before {
			t.Errorf("the terminal showed %q, and went from %v to %v", shown, before, settings())
		}
	})
}
