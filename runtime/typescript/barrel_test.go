package typescript_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

// barrelAllocations loads a barrel of CommonJS files, with one module among them that reads it in a cycle.
func barrelAllocations(t *testing.T, count int) float64 {
	files, barrel := fstest.MapFS{}, ""
	for i := range count {
		files[fmt.Sprint(i, ".cjs")] = &fstest.MapFile{Data: fmt.Appendf(nil, "exports.v%d = %[1]d", i)}
		barrel += fmt.Sprintf("export * from './%d.cjs'\n", i)
		if i == 1 {
			barrel += "export * from './early.mjs'\n"
		}
	}
	files["early.mjs"] = &fstest.MapFile{Data: []byte(`import {v1} from "./all.mjs"; export const early = v1`)}
	files["all.mjs"] = &fstest.MapFile{Data: []byte(barrel)}
	return testing.AllocsPerRun(1, func() {
		vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{Imports: files})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = vm.Close() }()
		got, err := vm.Show(t.Context(), script.Entry{Name: "entry",
			Source: `import * as all from "./all.mjs"; [Object.keys(all).length, all.early]`})
		if want := fmt.Sprintf("[ %d, 1 ]", count+1); got != want || err != nil {
			t.Fatalf("got %q, %v; want %s", got, err, want)
		}
	})
}

func TestBarrelOfCommonJSLoadsInLinearWork(t *testing.T) {
	if small, large := barrelAllocations(t, 100), barrelAllocations(t, 400); large > 5*small {
		t.Errorf("100 files take %.0f allocations, and 400 take %.0f", small, large)
	}
}
