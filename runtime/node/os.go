package node

import (
	"os"
	"os/user"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
)

// osFacts has the functions of Node's os that describe the machine or its user. Each system's file adds those that it can
// answer, and the rest are absent.
var osFacts = map[string]func() (any, error){
	"userInfo": func() (any, error) {
		current, err := user.Current()
		if err != nil {
			return nil, err
		}
		return []any{os.Geteuid(), os.Getegid(), current.Username, current.HomeDir}, nil
	},
}

func init() {
	natives["os"] = func(l *library) goja.Value {
		members := map[string]any{}
		for name, find := range osFacts {
			members[name] = func() any {
				l.needTrust("os." + name)
				found, err := find()
				if err != nil {
					l.Binding.Throw(fault.New(fault.IO, "os.%s: %v", name, err).Because(err))
				}
				return found
			}
		}
		return l.object(members)
	}
}
