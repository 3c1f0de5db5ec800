package lowering

import (
	"path"
	"strings"
)

// IsTypeScript reports whether a file's name says that it holds TypeScript.
func IsTypeScript(name string) bool {
	ending := strings.ToLower(path.Ext(name))
	return ending == ".ts" || ending == ".mts" || ending == ".cts"
}
