package luavm

import (
	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
)

// workingFolderSource is implemented by the grants of the standard modules. It is an interface so that a host that
// does not use those modules need not link them.
type workingFolderSource interface {
	ChangedFolder(caller *bindings.Instance) string
}

// workingFolder returns the folder that files.chdir has chosen, or "" for the process's own.
func (m *machine) workingFolder() string {
	for _, module := range m.config.Modules {
		if keepUpvalue, ok := bridge.ModuleRef(module).Module().Grants.(workingFolderSource); ok {
			return keepUpvalue.ChangedFolder(m.Instance())
		}
	}
	return ""
}
