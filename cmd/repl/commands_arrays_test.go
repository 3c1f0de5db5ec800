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

		invocation{args: convert("model.safetensors", "model.npz")},
		invocation{args: words("-p", `tensor.load("model.npz", {entry = "red\27[31m"}):item()`), stdout: "2\n"},
		invocation{args: convert("model.npz", "one.npy"), stderr: "--entry", status: 2},
		invocation{args: convert("model.npz", "one.npy", "--entry", "fc.bias"), stderr: "fc.weight", status: 2},
		invocation{args: convert("model.npz", "one.npy", "--entry", "fc.weight")},
		invocation{args: words("-p", `tensor.load("one.npy"):shape()`), stdout: "{2, 3}\n"},

		invocation{args: convert("words.vec", "words.xlsx"), stderr: "must end in .npy", status: 2},
		invocation{args: convert("words.npy", "narrow.npy", "--bits", "32"), stderr: "leave out --bits", status: 2},
		invocation{args: convert("words.npy", "short.npy", "--max-line", "5"), stderr: "leave out --max-line", status: 2},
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

func TestConvertArrayKeepsACheckpoint(t *testing.T) {
	t.Chdir(t.TempDir())
	const header = `{"__metadata__":{"format":"pt","license":"mit"},` +
		`"ids":{"dtype":"I64","shape":[1],"data_offsets":[0,8]},` +
		`"mask":{"dtype":"BOOL","shape":[1],"data_offsets":[10,11]},` +
		`"w":{"dtype":"F16","shape":[],"data_offsets":[8,10]}}`
	padded := header + "       "[:-len(header)&7]
	checkpoint := string(binary.LittleEndian.AppendUint64(nil, uint64(len(padded)))) + padded +
		"\x01\x00\x00\x00\x00\x00\x20\x00" + "\x01\x7c" + "\x01" // 2^53 + 1, a signalling NaN, and true
	writeFile(t, "in.safetensors", checkpoint)
	check(t,
		invocation{args: words("convert-array", "in.safetensors", "in.safetensors", "--force")},
		invocation{args: words("--sandbox", ".", "convert-array", "in.safetensors", "out.safetensors.zst")},
		invocation{args: words("convert-array", "out.safetensors.zst", "out.safetensors")},
		invocation{args: words("convert-array", "in.safetensors", "out.npz"), stderr: `drops the metadata "format"`},
	)
	if got, err := os.ReadFile("out.safetensors"); string(got) != checkpoint {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestConvertArrayTakesTheOptionsThatItAdvises(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "gaps.csv", "id,v,w,price\na,1,--,$1\nb,2,--,$2\nc,3,4.5,$3\n")
	writeFile(t, "cut.bin", "1 1\nt\xc3 \x00\x00\x80\x3f\n")
	check(t,
		invocation{args: words("convert-array", "gaps.csv", "out.csv"), stderr: `add --missing "--"`, status: 1},
		invocation{
			args:   words("convert-array", "gaps.csv", "out.csv", "--missing", "--", "--text", "price"),
			stderr: `out.csv drops the text column "price"`,
		},
		invocation{args: words("convert", "out.csv"), stdout: "row,v,w\na,1,nan\nb,2,nan\nc,3,4.5\n"},
		invocation{args: words("convert-array", "-", "top.csv", "--footer", "1", "--quote=false"), stdin: "\"a,1\nb,2\n"},
		invocation{args: words("convert", "top.csv"), stdout: `"""a",1` + "\n"},
		invocation{args: words("convert-array", "cut.bin", "out.vec"), stderr: "--errors", status: 1},
		invocation{args: words("convert-array", "cut.bin", "out.vec", "--errors", "replace")},
		invocation{args: words("convert", "out.vec"), stdout: "1 1\nt\ufffd 1\n"},
	)
}
