package main

import (
	"encoding/binary"
	"os"
	"testing"
)

// writeCheckpoint writes a safetensors file whose second entry has a name that a terminal would act on.
func writeCheckpoint(t *testing.T, path string) {
	const header = `{"fc.weight":{"dtype":"F16","shape":[2,3],"data_offsets":[0,12]},` +
		`"red\u001b[31m":{"dtype":"F32","shape":[1],"data_offsets":[12,16]}}`
	const one = "\x00\x3c"
	size := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	writeFile(t, path, string(size)+header+one+one+one+one+one+one+"\x00\x00\x00\x40")
}

func TestInspect(t *testing.T) {
	t.Chdir(t.TempDir())
	writeCheckpoint(t, "model.safetensors")
	writeFile(t, "notes.txt", "no arrays here\n")
	check(t,
		invocation{args: words("inspect", "model.safetensors"), stdout: `entry        dtype  shape   values
fc.weight    f16    [2, 3]       6
red\x1b[31m  f32    [1]          1
2 entries, 7 values
`},
		invocation{
			args: words("inspect", "--json", "model.safetensors"),
			stdout: `[{"entry":"fc.weight","dtype":"f16","shape":[2,3],"names":["*","*"]},` +
				`{"entry":"red\u001b[31m","dtype":"f32","shape":[1],"names":["*"]}]` + "\n",
		},
		invocation{args: words("inspect", "notes.txt"), stderr: "notes.txt", status: 1},
		invocation{args: words("inspect", "none.npy"), stderr: "none.npy", status: 1},
		invocation{args: words("inspect"), stderr: "give one array file", status: 2},
	)
}

func TestConvertArray(t *testing.T) {
	t.Chdir(t.TempDir())
	const embeddings = "2 2\nrope 0.5 -1\nknot 2 0.25\n"
	writeFile(t, "words.vec", embeddings)
	writeFile(t, "old.npy", "old")
	writeCheckpoint(t, "model.safetensors")
	convert := func(args ...string) []string { return append(words("convert-array"), args...) }
	check(t,
		invocation{args: convert("words.vec", "words.safetensors", "--names", "word,D", "--bits", "32")},
		invocation{args: convert("words.safetensors", "words.bin"), stderr: "words.bin drops the names"},
		invocation{args: convert("words.bin", "back.vec")},
		invocation{args: words("convert", "back.vec"), stdout: embeddings},
		invocation{args: convert("words.safetensors", "words.npy"), stderr: "words.npy drops the labels of word"},

		invocation{args: convert("words.vec", "old.npy"), stderr: "old.npy exists; give --force", status: 1},
		invocation{args: convert("none.npy", "old.npy", "--force"), stderr: "none.npy", status: 1},
		invocation{args: words("convert", "old.npy"), stdout: "old"},
		invocation{args: convert("words.npy", "old.npy", "--force")},
		invocation{args: words("-p", `floats.format(tensor.load("old.npy"):values())`), stdout: "0.5 -1 2 0.25\n"},

		invocation{args: convert("model.safetensors", "model.npz"), stderr: "f16"},
		invocation{args: words("-p", `tensor.load("model.npz", {entry = "red\27[31m"}):item()`), stdout: "2\n"},
		invocation{args: convert("model.npz", "one.npy"), stderr: "--entry", status: 2},
		invocation{args: convert("model.npz", "one.npy", "--entry", "fc.bias"), stderr: "fc.weight", status: 2},
		invocation{args: convert("model.npz", "one.npy", "--entry", "fc.weight")},
		invocation{args: words("-p", `tensor.load("one.npy"):shape()`), stdout: "{2, 3}\n"},

		invocation{args: convert("words.vec", "words.xlsx"), stderr: "must end in .npy", status: 2},
		invocation{args: convert("words.npy", "narrow.npy", "--bits", "32"), stderr: "leave out --bits", status: 2},
		invocation{args: convert("words.vec"), stderr: "give two files", status: 2},
	)
	quiet := command(t, convert("words.safetensors", "copy.safetensors")...)
	if said, err := quiet.CombinedOutput(); err != nil || len(said) > 0 {
		t.Errorf("a conversion that loses nothing said %q, %v", said, err)
	}
}

func TestAScriptNamedAsAnArrayCommandRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "inspect", "print('mine', ...)")
	if err := os.Mkdir("convert-array", 0o755); err != nil {
		t.Fatal(err)
	}
	check(t,
		invocation{args: words("inspect", "a.npy"), stdout: "mine\ta.npy\n"},
		invocation{args: words("convert-array"), stderr: "give two files", status: 2},
	)
}
