package luavm

import (
	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
)

// folderKeeper is the grants of the standard modules, which a host that does not use them must not have to link.
type folderKeeper interface {
	ChangedFolder(caller *bindings.Instance) string
}

// workingFolder gives the folder that files.chdir has chosen, or "" for the process's own.
func (m *machine) workingFolder() string {
	for _, module := range m.config.Modules {
		if keeper, ok := bridge.ModuleRef(module).Module().Grants.(folderKeeper); ok {
			return keeper.ChangedFolder(m.Instance())
		}
	}
	return ""
}
