package arrayfile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
)

// python runs a program in dir, and gives what it prints.
func python(t *testing.T, dir, program string) string {
	t.Helper()
	interpreter := os.Getenv("SENNIT_PYTHON")
	if interpreter == "" {
		t.Skip("set SENNIT_PYTHON to a Python that has numpy and safetensors")
	}
	command := exec.CommandContext(t.Context(), interpreter, "-c", "import numpy, safetensors.numpy\n"+program)
	var complaint strings.Builder
	command.Dir, command.Stderr = dir, &complaint
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%v:\n%s", err, &complaint)
	}
	return strings.ReplaceAll(string(printed), "\r", "")
}

// randomBits gives a tensor of arbitrary bit patterns, with subnormals and the payloads of NaN among them.
func randomBits(bits int, shape ...int) *tensor.Tensor {
	count, axes := 1, make([]tensor.Axis, len(shape))
	for i, size := range shape {
		count, axes[i] = count*size, tensor.Axis{Name: fmt.Sprint("a", i), Size: size}
	}
	values, packed := floats.Make(bits, count, count), make([]byte, count*bits/8)
	must(rand.NewChaCha8([32]byte{}).Read(packed))
	dtypes[fmt.Sprint("f", bits)].decode(values, packed)
	return must(tensor.New(values, axes...))
}

func TestPythonReadsWhatIsSaved(t *testing.T) {
	dir := t.TempDir()
	all := map[string]*tensor.Tensor{
		"a": randomBits(32, 3), "b.weight": randomBits(64, 20, 30, 70), "c": randomBits(32, 300, 301),
		"empty": randomBits(32, 0, 2), "scalar": tensor.Scalar(math.Inf(-1), 64), "é": words(64),
	}
	write := func(name string, content []byte) { must(0, os.WriteFile(filepath.Join(dir, name), content, 0o600)) }
	for name, one := range all {
		write(name+".npy", []byte(saved(t, ".npy", one)))
		write(name+".raw", appendElements(nil, one.Values()))
		write(name+".shape", fmt.Append(nil, shapeOf(one), one.Bits()))
	}
	for _, name := range []string{"all.npz", "all.safetensors"} {
		var out bytes.Buffer
		must(0, SaveAll(t.Context(), &out, name, all))
		write(name, out.Bytes())
	}
	got := python(t, dir, `
import json
packed, safe = numpy.load("all.npz"), safetensors.numpy.load_file("all.safetensors")
assert sorted(packed) == sorted(safe)
for name in safe:
    for x in numpy.load(name + ".npy"), packed[name], safe[name]:
        assert x.dtype.kind == "f" and x.tobytes() == open(name + ".raw", "rb").read(), name
        assert "[%s] %d" % (" ".join(map(str, x.shape)), 8 * x.itemsize) == open(name + ".shape").read(), name
stored = json.loads(safetensors.safe_open("all.safetensors", "np").metadata()["sennit"])
print(len(safe), stored["version"], stored["axes"]["\xe9"][1])`)
	if want := "6 1 {'name': 'D', 'labels': ['x', 'y z']}\n"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestEveryTypeThatPythonSavesLoads(t *testing.T) {
	dir := t.TempDir()
	python(t, dir, `
arrays, wanted, safe = {}, {}, {}
for code in "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1".split():
    x = numpy.frombuffer(numpy.random.default_rng(1).bytes(24 * int(code[1])), code).reshape(2, 3, 4)
    x = x.view("u1") > 127 if code == "b1" else x << 11 if code in ("i8", "u8") else numpy.nan_to_num(x)
    safe[code], wanted[code] = x, x.astype("f4" if code in ("f2", "f4") else "f8")
    for ends in "<>":
        for order in "CF":
            arrays[code + ends + order] = x.astype(ends + code, order)
numpy.savez("stored.npz", **arrays)
numpy.savez_compressed("deflated.npz", **arrays)
safetensors.numpy.save_file(safe, "all.safetensors")
for code, x in wanted.items():
    x.tofile(code)`)
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }
	for name, count := range map[string]int{"stored.npz": 48, "deflated.npz": 48, "all.safetensors": 12} {
		entries := must(Inspect(t.Context(), bytes.NewReader(read(name)), name))
		if len(entries) != count {
			t.Errorf("%s has %d entries; want %d", name, len(entries), count)
		}
		for _, entry := range entries {
			got := must(loadText(t.Context(), string(read(name)), entry.Name))
			if !bytes.Equal(appendElements(nil, got.Values()), read(entry.Name[:2])) ||
				!slices.Equal(shapeOf(got), []int{2, 3, 4}) {
				t.Errorf("%s: %s differs", name, entry.Name)
			}
		}
	}
}
