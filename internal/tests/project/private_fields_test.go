package project

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var (
	importsEngine = regexp.MustCompile(`"github\.com/(dop251/goja|yuin/gopher-lua)["/]`)
	readsPrivate  = regexp.MustCompile(`.*(\.FieldByName|\.Unsafe(Pointer|Addr)\(|unsafe\.(Pointer|Add)\().*`)
)

// ownCasts are the casts beside an engine that rest on none of its private fields.
var ownCasts = map[string]string{
	"internal/js/adapter/values.go": "unsafe.Pointer(&items[0])", // a Go slice, seen as bytes
}

// A directive of this kind would tie the project to the insides of one version of Go.
func TestNothingLinksToPrivateNames(t *testing.T) {
	const directive = "go:" + "linkname"
	project, read := os.DirFS(root), 0
	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		source, err := fs.ReadFile(project, name)
		if read++; strings.Contains(string(source), directive) {
			t.Errorf("%s has %s", name, directive)
		}
		return err
	})
	if err != nil || read == 0 {
		t.Errorf("the search read %d files, and gave the error %v", read, err)
	}
}

func TestOnlyOnePackageForEachEngineReadsPrivateFields(t *testing.T) {
	project, inside := os.DirFS(root), 0
	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(project, name)
		if err != nil || !importsEngine.Match(source) {
			return err
		}
		for _, line := range readsPrivate.FindAllString(string(source), -1) {
			switch folder := path.Dir(name); {
			case folder == "internal/js/private" || folder == "internal/lua/interp":
				inside++
			case ownCasts[name] == "" || !strings.Contains(line, ownCasts[name]):
				t.Errorf("%s: move this to internal/lua/interp or internal/js/private, with a check:\n%s", name, line)
			}
		}
		return nil
	})
	if err != nil || inside == 0 {
		t.Errorf("the search found %d uses inside those two packages, and the error %v", inside, err)
	}
}
