package node

import (
	"path/filepath"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/sys/pathname"
)

// Node's path module needs no grant, so it uses package pathname directly and not Sennit's path module.
func init() {
	natives["path"] = func(l *library) goja.Value {
		return l.object(map[string]any{
			"sep": string(filepath.Separator), "delimiter": string(filepath.ListSeparator), "sandbox": pathname.Sandbox,
			"join": pathname.Join, "dirname": pathname.Dirname, "basename": pathname.Basename, "ext": pathname.Ext,
			"isRooted": pathname.IsRooted, "relative": pathname.Relative, "volume": filepath.VolumeName,
			"resolve": func(parts []string, workingFolder func() string) string {
				resolved, _ := pathname.Resolve(parts, func() (string, error) { return workingFolder(), nil })
				return resolved
			},
		})
	}
}
