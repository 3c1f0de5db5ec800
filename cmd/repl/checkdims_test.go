package main

import (
	"strings"
	"testing"
)

func TestPipelineExamples(t *testing.T) {
	for name, want := range map[string]string{
		"attention":          "flatten    [N=2, T=10, E=64]\n",
		"convolution":        "align_to   [N=8, C.out=16, H=30, W=30]\n",
		"attention-broken":   `step 4 ("scores"): cannot multiply [N, H, T, D] by [N, H, S, D]: it contracts D`,
		"convolution-broken": `step 2 ("products"): C.in, axis 4 of [N=8, P=900, C.out=1, C.in=3, K=9], has size 3, but C.in`,
	} {
		cmd := command(t, "check-dims", "../../examples/pipelines/"+name+".json")
		got, _ := cmd.CombinedOutput()
		if !strings.Contains(string(got), want) || (cmd.ProcessState.ExitCode() == 1) != strings.HasSuffix(name, "broken") {
			t.Errorf("%s: status %d:\n%s", name, cmd.ProcessState.ExitCode(), got)
		}
	}
}

func TestPipelineSteps(t *testing.T) {
	const inputs = `{"inputs": {"x": {"names": ["N", null, "C"], "shape": [2, null, 6]}, "v": {"names": ["C"], "shape": [5]}}, "steps": [`
	for step, want := range map[string]string{
		`{"name": "y", "op": "concat", "inputs": ["x", "x"], "dim": "C"}`:                                        "[N=2, *, C=12]",
		`{"name": "y", "op": "refine", "inputs": ["x"], "names": ["...", "T", "C.in"]}`:                          "[N=2, T, C.in=6]",
		`{"name": "y", "op": "rename", "inputs": ["x"], "map": {"N": "B"}}`:                                      "[B=2, *, C=6]",
		`{"name": "y", "op": "align_to", "inputs": ["x"], "order": ["C", "K", "..."]}`:                           "[C=6, K=1, N=2, *]",
		`{"name": "y", "op": "reduce", "inputs": ["x"], "dims": ["C"], "keep": true}`:                            "[N=2, *, C=1]",
		`{"name": "y", "op": "matmul", "inputs": ["x", "v"]}`:                                                    `step 1 ("y"): C, axis 3 of [N=2, *, C=6], has size 6, but C, axis 1 of [C=5], has size 5`,
		`{"name": "y", "op": "unflatten", "inputs": ["v"], "dim": "C", "names": ["A", "B"], "shape": [2, null]}`: "has size 5, which does not split",
		`{"name": "y", "op": "refine", "inputs": ["v"], "names": ["C1"]}`:                                        `put "allow_digits": true`,
		`{"name": "y", "op": "matmull"}`:                                                                         `step 1 ("y"): unknown op "matmull"; known: align_to`,
		`{"name": "y", "op": "broadcast", "inputs": ["z"]}`:                                                      `step 1 ("y"): unknown tensor "z"; known: v, x`,
		`{"name": "y", "op": "reduce", "inputs": ["x"], "dims": [1]}`:                                            `step 1 ("y"): item 1 of "dims" must be a string, not a number`,
		`{"name": "y", "op": "reduce", "inputs": ["x"]}`:                                                         `"dims" is missing`,
		`[]`: "step 1: it must be an object, not a list",
		`,`:  "line 1, column",
	} {
		cmd := command(t, "check-dims", "-")
		cmd.Stdin = strings.NewReader(inputs + step + "]}")
		if got, err := cmd.CombinedOutput(); !strings.Contains(string(got), want) || (err == nil) != strings.HasPrefix(want, "[") {
			t.Errorf("%s: %v:\n%s", step, err, got)
		}
	}
	check(t, invocation{
		args: words("check-dims", "--json"), stdin: `{"inputs": {"x": ["N"]}, "steps": [{"name": "y"}]}`, status: 1,
		stdout: `{"ok":false,"steps":[{"name":"x","op":"input","names":["N"],"shape":[null]}],"error":{"code":"format","step":"y","message":"-: step 1 (\"y\"): \"op\" is missing"}}` + "\n",
	})
}
