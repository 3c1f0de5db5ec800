package conformance

import (
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func TestAbortLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const lua, js = `local w = files.create("f"); w:write("new"); `, `const w = files.create("f"); w.write("new"); `
	run(t,
		gives(nil, "files.write", "f", "old"),
		Case{Source: both(lua+`w:abort(); w:abort()`, js+`w.abort(); w.abort()`)},
		Case{Source: both(lua+`w:abort(); w:write("x")`, js+`w.abort(); w.write("x")`), Code: fault.IO},
		Case{Source: both(lua+`w:abort(); w:close()`, js+`w.abort(); w.close()`), Code: fault.IO},
		gives("old", "files.read", "f"),
		gives(list(), "files.glob", ".*"),
		Case{Source: both(lua+`w:close(); w:abort(); w:close()`, js+`w.close(); w.abort(); w.close()`)},
		gives("new", "files.read", "f"),
	)
}
