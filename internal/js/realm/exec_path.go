package realm

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A script runs process.execPath as it would run node, but "sennit -e" is Lua. So execPath spells the command's path
// in a way of its own, which reaches the command as its name, also through a shell. A variable in the environment would
// change the language of every sennit that the script starts, and a link would need a folder to write in.

const execPathMark = string(filepath.Separator) + "." + string(filepath.Separator) + "." + string(filepath.Separator)

// InCommand is set by the sennit command. The program of any other host cannot run a script's JavaScript.
var InCommand bool

// ExecPath returns process.execPath for a trusted script. In another host, that is the sennit on the PATH.
func ExecPath() string {
	path, err := os.Executable()
	if !InCommand {
		path, err = exec.LookPath("sennit")
	}
	if err != nil {
		return "sennit"
	}
	return filepath.Dir(path) + execPathMark + filepath.Base(path)
}

// IsExecPath reports whether the command was started by a name that ExecPath gave.
func IsExecPath(name string) bool { return strings.HasSuffix(name, execPathMark+filepath.Base(name)) }
