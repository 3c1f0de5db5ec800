package std

import (
	"os"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/pathname"
)

// ChangedFolder is for an engine whose own library opens paths on the disk. It gives the folder that the caller has
// changed to. That is "" if there is none, or if the granted files have paths of their own, which the disk lacks.
func (g *grants) ChangedFolder(caller *b.Instance) string {
	chosen := workingFolderOf(caller).chosen.Load()
	if chosen == nil {
		return ""
	}
	if home, err := g.cwd(&unchangedFolder); err == nil && home == pathname.Sandbox {
		if process, _ := os.Getwd(); process != home { // a failure gives ""
			return ""
		}
	}
	return *chosen
}
