package resolve

import (
	"path"
	"strings"
)

// IsTypeScript reports whether a file's name says that it holds TypeScript.
func IsTypeScript(name string) bool {
	ending := strings.ToLower(path.Ext(name))
	return ending == ".ts" || ending == ".mts" || ending == ".cts"
}

// IsModule reports whether a file is an ES module by its name, and by whether its package has "type": "module".
func IsModule(name string, inModulePackage func() bool) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".mjs", ".mts":
		return true
	case ".js", ".ts":
		return inModulePackage()
	}
	return false
}
