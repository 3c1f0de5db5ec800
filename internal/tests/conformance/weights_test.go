package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func TestLibsvmWeights(t *testing.T) {
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "rows.svm")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	run(t,
		Case{Source: both(`
			function weights(path)
				local all = {}
				for r in files.libsvm(path) do all[#all + 1] = {r.label, r.weight or false, r.indices} end
				return all
			end`, `
			function weights(path) {
				return Array.from(files.libsvm(path), r => [r.label, r.weight ?? false, r.indices]);
			}`)},
		gives(list(list(1, 0.5, list(1)), list(0, false, list(2)), list(-1, 0, list(3)), list(2.5, 1000, list())),
			"weights", file("\ufeff1:0.5 1:2\r\n0 2:1\n-1:0 qid:7 3:1 # note\n2.5:1e3")),
		fails(fault.Number, `column 3, offset 2: the weight "x" is not a number`, "weights", file("1:x 1:2")),
		fails(fault.Number, `the weight ""`, "weights", file("1: 1:2")),
		fails(fault.Number, `the weight "2:3"`, "weights", file("1:2:3")),
		fails(fault.Number, "if this is a feature", "weights", file("1:-0.5 2:2")),
		fails(fault.Number, "must be finite", "weights", file("1:nan 2:2")),
		fails(fault.Number, `the label "cat"`, "weights", file("cat:1 2:2")),
		fails(fault.Format, "several labels", "weights", file("1,2:1 2:2")),
		fails(fault.Format, "not with a label", "weights", file("qid:1 2:2")),
		fails(fault.Format, "not with a label", "weights", file(" 1:0.5 2:2")),
	)
}
