package main

import (
	"strings"
	"testing"
)

func TestPipelineExamples(t *testing.T) {
	for name, want := range map[string]string{
		"attention":             "flatten    [N=2, T=10, E=64]\n",
		"convolution":           "align_to   [N=8, C.out=16, H=30, W=30]\n",
		"self-attention":        "contract  [N=2, T.q=10, V=32]\n",
		"self-attention-broken": `step 2 ("mixed"): `,
		"attention-broken":      `step 4 ("scores"): cannot multiply [N, H, T, D] by [N, H, S, D]: it contracts D`,
		"convolution-broken":    `step 2 ("products"): C.in, axis 4 of [N=8, P=900, C.out=1, C.in=3, K=9], has size 3, but C.in`,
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
		if got, err := cmd.CombinedOutput(); !strings.Contains(string(got), want) ||
			(err == nil) != strings.HasPrefix(want, "[") {
			t.Errorf("%s: %v:\n%s", step, err, got)
		}
	}
	check(t, invocation{
		args: words("check-dims", "--json"), stdin: `{"inputs": {"x": ["N"]}, "steps": [{"name": "y"}]}`, status: 1,
		stdout: `{"ok":false,"steps":[{"name":"x","op":"input","names":["N"],"shape":[null]}],"error":{"code":"format","step":"y","message":"-: step 1 (\"y\"): \"op\" is missing"}}` + "\n",
	})
}

// expectPipeline takes a want that is a shape to mean success.
func expectPipeline(t *testing.T, pipeline, want string) {
	t.Helper()
	writeFile(t, "models/pipeline.json", pipeline)
	got, err := command(t, "check-dims", "models/pipeline.json").CombinedOutput()
	if !strings.Contains(string(got), want) || (err == nil) != strings.HasPrefix(want, "[") {
		t.Errorf("%s: %v:\n%s", pipeline, err, got)
	}
}

func TestPipelineContractions(t *testing.T) {
	t.Chdir(t.TempDir())
	const inputs = `{"inputs": {
		"swapped": {"names": ["T.k", "T.q"], "shape": [4, 4]},
		"v": {"names": ["T.k", "V"], "shape": [4, null]},
		"x": {"names": ["N", "C"], "shape": [null, 3]},
		"w": {"names": ["D", "C.in", "N"], "shape": [5, 3, 8]},
		"thin": {"names": ["C"], "shape": [1]},
		"bare": ["T"], "unnamed": ["C", "*"]}, "steps": [{"name": "y", `
	for step, want := range map[string]string{
		`"op": "matmul", "inputs": ["swapped", "v"]`:                       "[T.k=4, V]",
		`"op": "matmul", "inputs": ["swapped", "v"], "exact": true`:        "it contracts T.q",
		`"op": "contract", "inputs": ["swapped", "v"], "dims": ["T.k"]`:    "[T.q=4, V]",
		`"op": "contract", "inputs": ["swapped", "v"], "dims": ["T.q"]`:    "T.q",
		`"op": "contract", "inputs": ["x", "w"], "dims": ["C"]`:            "[N=8, D=5]",
		`"op": "contract", "inputs": ["x", "w"], "dims": ["N"]`:            "[C=3, D=5]",
		`"op": "contract", "inputs": ["x", "thin"], "dims": ["C"]`:         "has size 3, but C",
		`"op": "contract", "inputs": ["swapped", "bare"], "dims": ["T.k"]`: "T.q",
		`"op": "contract", "inputs": ["x", "unnamed"], "dims": ["C"]`:      "refine",
	} {
		expectPipeline(t, inputs+step+"}]}", want)
	}
}

func TestPipelineInputsFromArrayFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	writeCheckpoint(t, "models/model.safetensors")
	check(t, invocation{args: words("-e", `tensor.save("models/named.safetensors", tensor.new({{1, 2}}, {"N", "C"}))`)})
	for input, want := range map[string]string{
		`"file": "model.safetensors", "entry": "fc.weight", "names": ["D", "C"]`: "[D=2, C=3]",
		`"file": "model.safetensors", "entry": "fc.weight"`:                      "[*=2, *=3]",
		`"file": "model.safetensors", "entry": "fc.weight", "names": ["D"]`:      "cannot refine",
		`"file": "model.safetensors", "entry": "fc.bias"`:                        `unknown entry "fc.bias"`,
		`"file": "model.safetensors"`:                                            `pick one with "entry"`,
		`"file": "named.safetensors"`:                                            "[N=1, C=2]",
		`"file": "named.safetensors", "names": ["...", "C.in"]`:                  "[N=1, C.in=2]",
		`"file": "named.safetensors", "names": ["C", "N"]`:                       "cannot refine",
		`"file": "named.safetensors", "shape": [null, 3]`:                        "but the file has [1,2]",
		`"file": "none.npy"`:                                                     "none.npy",
	} {
		expectPipeline(t, `{"inputs": {"w": {`+input+`}}, "steps": []}`, want)
	}
}
