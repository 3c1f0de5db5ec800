package conformance

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/runtime/script"
)

var checkpointCalls = Case{Source: both(`
	local function attempt(f) local ok, result = pcall(f) return ok and result or result.code end
	function resaved(from, entry, to, options)
		return attempt(function()
			tensor.save(to, tensor.load(from, {entry = entry}), options)
			return tensor.inspect(to)[1].dtype .. " " .. floats.format(tensor.load(to):values())
		end)
	end
	function annotated(from, to)
		tensor.save(to, {w = tensor.new({1}, {"N"})}, {metadata = tensor.metadata(from)})
		return json.encode(tensor.metadata(to))
	end
	function copied(from, to)
		return table.concat(tensor.convert(from, to), "; ") .. json.encode(tensor.metadata(to))
	end
	function derived(from)
		local t = tensor.load(from, {entry = "w", names = {"N", "C"}})
		local types = {}
		for i, x in ipairs{t, t:get{N = 1}, t:slice("N", 1, 1), t:take("C", {2}), t:shuffle("N", 1), t:rename{N = "M"},
			t:with_labels("N", {"a", "b"}), t:refine{"...", "C.in"}, t:align_to{"C", "N"}, t:align_to{"B", "..."},
			t:flatten({"N", "C"}, "P"), t:unflatten("N", {"H", "W"}, {1, 2}), tensor.concat({t, t}, "N"),
			tensor.concat({t, t:abs()}, "N"), t:mul(1), t:max("N"), t:normalize("C"), t:slice("N", 1, 0):softmax("C"),
			tensor.new(1, {})} do types[i] = x:dtype() end
		return table.concat(types, " ")
	end
	function labels(call, path, options)
		options.names = {"N", "C"}
		return attempt(function()
			local t = tensor[call](path, options)
			return table.concat(t:labels("N"), " ") .. "; " .. table.concat(t:labels("C") or {}, " ")
		end)
	end`, `
	const attempt = (f) => { try { return f(); } catch ({code}) { return code; } };
	globalThis.resaved = (from, entry, to, options) => attempt(() => {
		tensor.save(to, tensor.load(from, {entry}), options);
		return tensor.inspect(to)[0].dtype + " " + floats.format(tensor.load(to).values());
	});
	globalThis.annotated = (from, to) => {
		tensor.save(to, {w: tensor.new([1], ["N"])}, {metadata: tensor.metadata(from)});
		return json.encode(tensor.metadata(to));
	};
	globalThis.copied = (from, to) => tensor.convert(from, to).join("; ") + json.encode(tensor.metadata(to));
	globalThis.derived = (from) => {
		const t = tensor.load(from, {entry: "w", names: ["N", "C"]});
		return [t, t.get({N: 0}), t.slice("N", 0, 1), t.take("C", [1]), t.shuffle("N", 1), t.rename({N: "M"}),
			t.withLabels("N", ["a", "b"]), t.refine(["...", "C.in"]), t.alignTo(["C", "N"]), t.alignTo(["B", "..."]),
			t.flatten(["N", "C"], "P"), t.unflatten("N", ["H", "W"], [1, 2]), tensor.concat([t, t], "N"),
			tensor.concat([t, t.abs()], "N"), t.mul(1), t.max("N"), t.normalize("C"), t.slice("N", 0, 0).softmax("C"),
			tensor.new(1, [])].map((x) => x.dtype()).join(" ");
	};
	globalThis.labels = (call, path, options) => attempt(() => {
		const t = tensor[call](path, {...options, names: ["N", "C"]});
		return t.labels("N").join(" ") + "; " + (t.labels("C") ?? []).join(" ");
	}); null`)}

func TestCheckpointsKeepTheirTypesAndMetadata(t *testing.T) {
	const metadata = `{"format":"pt","license":"mit"}`
	checkpoint, dir := filepath.Join(arraySamples, "ckpt.safetensors"), t.TempDir()
	npy, safe := filepath.Join(dir, "out.npy"), filepath.Join(dir, "out.safetensors")
	run(t, checkpointCalls,
		gives("f16 1 1 1 1", "resaved", checkpoint, "w", safe, Fields{}),
		gives("bool 1 0", "resaved", checkpoint, "mask", npy, Fields{}),
		gives("u8 1 1 1 1", "resaved", checkpoint, "w", npy, Fields{"dtype": "u8"}),
		gives("number", "resaved", checkpoint, "ids", safe, Fields{"dtype": "f8_e8m0"}),
		gives("argument", "resaved", checkpoint, "w", npy, Fields{"metadata": Fields{"a": "b"}}),
		gives(metadata, "annotated", checkpoint, safe),
		gives(metadata, "copied", checkpoint, safe),
		gives("{}", "copied", npy, safe),
		gives("f16 f16 f16 f16 f16 f16 f16 f16 f16 f16 f16 f16 f16 f32 f32 f32 f32 f32 f64", "derived", checkpoint),
	)
}

func TestATensorCrossesWithItsTypeAndEveryBit(t *testing.T) {
	const signallingNaN = 0xff802000
	given, err := tensor.New(floats.Vector{F32: []float32{math.Float32frombits(signallingNaN)}})
	if err != nil {
		t.Fatal(err)
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Modules: std.Modules()})
		err := vm.Run(t.Context(), "same", pick(
			`function same(x) return x:dtype() == "f16" and x end`, `exports.same = x => x.dtype() === "f16" && x`))
		if err != nil {
			t.Fatal(err)
		}
		got, err := script.Call[*tensor.Tensor](t.Context(), vm, "same", given.WithDType("f16"))
		if err != nil || got.DType() != "f16" || math.Float32bits(got.Values().F32[0]) != signallingNaN {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestLabelsAreReadAsTheyWereMeant(t *testing.T) {
	cut := filepath.Join(arraySamples, "word2vec_cut_word.bin")
	totalled := saveTable(t, "n,x\na,1\nb,2\nTotal,3\n")
	escaped := saveTable(t, "word,'=x\n'@rope,1\n's,2\n''-a,3\n")
	run(t, checkpointCalls,
		gives("tea 緑\ufffd jam; ", "labels", "load", cut, Fields{"errors": "replace"}),
		gives("encoding", "labels", "load", cut, Fields{"errors": "strict"}),
		gives("tea ç·‘èŒ jam; ", "labels", "load", cut, Fields{"encoding": "windows-1252"}),
		gives("argument", "labels", "load", cut, Fields{"encoding": "utf-16le"}),
		gives("@rope 's '-a; =x", "labels", "read", escaped, Fields{}),
		gives("'@rope 's ''-a; '=x", "labels", "read", escaped, Fields{"raw": true}),
		gives("a b; x", "labels", "read", totalled, Fields{}),
		gives("a b Total; x", "labels", "read", totalled, Fields{"footer": 0}),
		gives(`"a b"; x`, "labels", "read", saveTable(t, "n,x\n\"a,1\nb\",2\n"), Fields{"quote": false}),
		gives("number", "labels", "read", saveTable(t, "item,price,qty\na,$1.50,1\nb,$2.50,2\n"), Fields{}),
	)
}
