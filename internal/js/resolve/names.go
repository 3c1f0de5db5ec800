package resolve

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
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

// IsPath reports whether a request is a relative or absolute path, and not the name of a package or built-in module.
func IsPath(request string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(request), "/")
	return first == "." || first == ".." || strings.HasPrefix(request, "/") || filepath.IsAbs(request)
}

// TypeScriptEndings maps the ending of a file that tsc writes to that of its source. An import may name a TypeScript
// file by the former.
var TypeScriptEndings = map[string]string{".js": ".ts", ".mjs": ".mts", ".cjs": ".cts"}

// FileNames lists the files that a request may mean, in the order in which they are tried.
func FileNames(request string, endings []string) []string {
	if last := path.Base(request); strings.HasSuffix(request, "/") || last == "." || last == ".." {
		return nil
	}
	names := []string{request}
	for _, ending := range endings {
		names = append(names, request+ending)
	}
	if typed, ok := TypeScriptEndings[path.Ext(request)]; ok && slices.Contains(endings, typed) {
		names = append(names, strings.TrimSuffix(request, path.Ext(request))+typed)
	}
	return names
}

// IndexNames returns the index files that a folder may have, in the order in which they are tried.
func IndexNames(folder string, endings []string) (names []string) {
	for _, ending := range endings {
		names = append(names, folder+"/index"+ending)
	}
	return names
}

// SplitPackageName splits "@scope/name/file" into "@scope/name" and "./file". Without a file the subpath is
// ".".
func SplitPackageName(request string) (name, subpath string) {
	count := 1
	if strings.HasPrefix(request, "@") {
		count = 2
	}
	parts := strings.SplitN(request, "/", count+1)
	name = strings.Join(parts[:min(count, len(parts))], "/")
	return name, "." + request[len(name):]
}

// PathOfURL returns the path that a file URL names.
func PathOfURL(text string) (name string, isFileURL bool) {
	if !strings.HasPrefix(text, "file:") {
		return "", false
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Path == "" || parsed.Host != "" && parsed.Host != "localhost" {
		return "", false
	}
	if filepath.VolumeName(parsed.Path[1:]) != "" {
		return parsed.Path[1:], true
	}
	return parsed.Path, true
}
