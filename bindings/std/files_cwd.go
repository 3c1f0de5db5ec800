package std

import (
	"os"
	"path/filepath"
	"sync/atomic"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/pathname"
)

// workingFolder is a VM's own, so that one script's chdir moves neither the host nor another script. Tasks read it too.
type workingFolder struct {
	// chosen is nil until the script changes folder, and then an absolute path.
	chosen atomic.Pointer[string]
}

var workingFolderState = b.State[workingFolder]()

// resolve gives the path to pass to the grants. It is not cleaned, since ".." after a link is not the folder before it.
func (w *workingFolder) resolve(path string) string {
	chosen := w.chosen.Load()
	if chosen == nil || path == "" || path == "-" || pathname.IsRooted(path) {
		return path
	}
	return *chosen + string(filepath.Separator) + path
}

// homed is a Files that knows the absolute path from which its relative ones start.
type homed interface {
	Home() (string, error)
}

// Home gives that path.
func (l *localFiles) Home() (string, error) {
	if l.All {
		return os.Getwd()
	}
	return pathname.Sandbox, nil
}

func (g *grants) cwd(folder *workingFolder) (string, error) {
	if chosen := folder.chosen.Load(); chosen != nil {
		return *chosen, nil
	}
	if backend, ok := g.backend.(homed); ok {
		return backend.Home()
	}
	return pathname.Sandbox, nil
}
