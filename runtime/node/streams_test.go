package node_test

import "testing"

// In Node most of these wait for ever, so that a script exits in silence with its work undone.
func TestAStreamNeverLeavesItsScriptWaitingInSilence(t *testing.T) {
	const prelude = `
		const { Readable, PassThrough, Duplex } = require("stream"), { pipeline } = require("stream/promises");
		const { createInterface } = require("readline"), turn = () => new Promise(setImmediate);
		const input = new Readable({ read() {} });
		input.push("a\nb");
		const show = async lines => { for await (const line of lines) console.log(line) };`
	for _, c := range []struct{ name, body, want string }{
		{"a source is destroyed with its last chunk unread",
			`input.push(null); await pipeline(input.destroy(), new PassThrough())`, "ERR_STREAM_PREMATURE_CLOSE\n"},
		{"nothing reads what the last function yields",
			`await pipeline(["a"], () => Readable.from(Array(99).fill("b")))`, "done\n"},
		{"a function fails with no reason",
			`await pipeline(["a"], Duplex.from(() => Promise.reject()))`, "ABORT_ERR\n"},
		{"the input is destroyed during a loop over its lines",
			`setImmediate(() => input.destroy()); await show(createInterface({ input }))`, "a\nERR_STREAM_PREMATURE_CLOSE\n"},
		{"the input is destroyed before a loop over its lines",
			`input.destroy(); await turn(); await show(createInterface({ input }))`, "ERR_STREAM_PREMATURE_CLOSE\n"},
		{"the lines have gone by before the loop",
			`const lines = createInterface({ input }); input.push(null); await turn(); await show(lines)`,
			"ERR_USE_AFTER_CLOSE\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := prelude + "(async () => {" + c.body + `})().then(() => "done", e => e.code).then(console.log)`
			compare(t, run(t, engine, "main.js", source), c.want)
		})
	}
}
