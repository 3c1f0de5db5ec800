package std

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// workingFolder belongs to one VM, so that a script's chdir moves neither the host nor another script. Async tasks read
// it from other goroutines.
type workingFolder struct {
	// chosen is nil until the script changes folder, and then an absolute path.
	chosen atomic.Pointer[string]
}

var workingFolderState = b.State[workingFolder]()

// changedFolderKey is where a VM keeps a pointer to its workingFolder once the script has called chdir. Through it, a
// function that takes only the caller finds the folder.
var changedFolderKey bridge.StateKey

func changedFolder(caller *b.Instance) *atomic.Pointer[workingFolder] {
	return bridge.StateOf[atomic.Pointer[workingFolder]](bridge.Of(caller), &changedFolderKey)
}

var unchangedFolder workingFolder

func workingFolderOf(caller *b.Instance) *workingFolder {
	return cmp.Or(changedFolder(caller).Load(), &unchangedFolder)
}

// prefixFor gives what must stand before path, so that the grants find it from the working folder.
func (w *workingFolder) prefixFor(path string) string {
	chosen := w.chosen.Load()
	if chosen == nil || path == "" || pathname.IsRooted(path) || filepath.VolumeName(path) != "" {
		return ""
	}
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(*chosen, separator) + separator
}

// resolveName gives the path to pass to the grants.
// It is not cleaned, since ".." after a link is not the folder before it.
func (w *workingFolder) resolveName(path string) string { return w.prefixFor(path) + path }

// resolve is resolveName for a call that takes "-" for standard input or output.
func (w *workingFolder) resolve(path string) string {
	if path == "-" {
		return path
	}
	return w.resolveName(path)
}

// respell makes an error name a path as the script gave it, and not as it was resolved against the working folder.
func respell(err error, resolved, given string) error {
	if failure, ok := err.(*fault.Error); ok && resolved != given && failure.Path == resolved {
		respelled := *failure
		respelled.Path = given
		return &respelled
	}
	return err
}

func (g *grants) chdir(caller *b.Instance, folder *workingFolder, path string) (b.None, error) {
	resolved, err := g.perform(caller, fileop.Request{Op: fileop.RealPath, Path: path})
	if err != nil {
		return b.None{}, err
	}
	info, err := g.stat(caller, resolved.Path, changeOptions{})
	if err != nil {
		return b.None{}, err
	}
	if info == nil || !info.Mode.IsDir() {
		refusal := fault.New(fault.IO, "cannot change to it: it is not a folder").Because(syscall.ENOTDIR)
		refusal.Path = path
		return b.None{}, refusal
	}
	folder.chosen.Store(&resolved.Path)
	changedFolder(caller).Store(folder)
	return b.None{}, nil
}

// homeProvider is a Files that knows the absolute path from which its relative ones start.
type homeProvider interface {
	Home() (string, error)
}

func (g *grants) cwd(folder *workingFolder) (string, error) {
	if chosen := folder.chosen.Load(); chosen != nil {
		return *chosen, nil
	}
	if backend, ok := g.backend.(homeProvider); ok {
		return backend.Home()
	}
	return pathname.Sandbox, nil
}

// ChangedFolder returns the folder that the script has changed to, for an engine whose own library opens paths on the
// disk. It returns "" if the script has not changed folder, or if its paths are under /sandbox and so are not real
// ones.
func (g *grants) ChangedFolder(caller *b.Instance) string {
	chosen := workingFolderOf(caller).chosen.Load()
	if chosen == nil {
		return ""
	}
	if home, err := g.cwd(&unchangedFolder); err == nil && home == pathname.Sandbox {
		if process, _ := pathname.WorkingFolder(); process != home { // a failure gives ""
			return ""
		}
	}
	return *chosen
}
