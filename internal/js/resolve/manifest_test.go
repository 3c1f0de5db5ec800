package resolve

import (
	"path"
	"strings"
	"testing"
)

func FuzzExportsStayInThePackage(f *testing.F) {
	f.Add(`{"exports": {"./*": [{"node": "./.*/x"}, null, 1]}}`, "./.a")
	f.Add(`{"exports": {"./*": "./%2*/x"}}`, "./e%2e")
	f.Add(`{"exports": "./a.js", "name": 1e999}`, ".")
	f.Fuzz(func(t *testing.T, text, subpath string) {
		parsed, err := ParseManifest([]byte(text))
		if err != nil {
			return
		}
		target, refusal := parsed.Export(subpath, []string{"node"})
		if refusal == nil && (!strings.HasPrefix(target, "./") || !strings.HasPrefix(path.Join("top", target)+"/", "top/")) {
			t.Errorf("%q leads to %q", subpath, target)
		}
	})
}
