package node

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/sys/pathname"
)

func init() {
	natives["system"] = newSystem
	for _, name := range []string{"files", "proc"} {
		natives[name] = func(l *library) goja.Value { return l.granted("sennit/"+name, l.Binding.SystemCalls(name)) }
	}
}

// Node's names, where they differ from Go's.
var (
	platforms     = map[string]string{"windows": "win32", "solaris": "sunos"}
	architectures = map[string]string{"amd64": "x64", "386": "ia32", "ppc64le": "ppc64"}
)

// usualUmask is what an untrusted script is told, in place of the real one.
const usualUmask = 0o022

func (l *library) needTrust(name string) {
	if !l.Config.Trusted {
		l.Binding.Throw(fault.New(fault.Denied, "%s is not granted", name).
			Advise(fault.Grant, "; the host can set Config.Trusted"))
	}
}

// newSystem makes native/system. It tells an untrusted script nothing that identifies the machine or its user.
func newSystem(l *library) goja.Value {
	started, trusted := time.Now(), l.Config.Trusted
	_, hasRealStreams := l.Config.Stderr.(*os.File)
	measured := func(name string, measure func() []float64) func() []float64 {
		return func() []float64 {
			l.needTrust(name)
			return measure()
		}
	}
	private := func(name string, find func() (string, error)) func() string {
		return func() string {
			l.needTrust(name)
			found, err := find()
			if err != nil {
				l.Binding.Throw(fault.New(fault.IO, "%s: %v", name, err).Because(err))
			}
			return found
		}
	}
	members := map[string]any{
		"platform": cmp.Or(platforms[runtime.GOOS], runtime.GOOS),
		"arch":     cmp.Or(architectures[runtime.GOARCH], runtime.GOARCH),
		"trusted":  trusted, "sharesStreams": trusted && hasRealStreams, "processors": runtime.GOMAXPROCS(0),
		"signalName": signalName, "inCommand": realm.InCommand, "maxBytes": l.Config.MaxBytes,
		"pid": 1, "ppid": 0, "umask": func() int { return usualUmask },
		"uid": -1, "gid": -1,
		"nanoseconds": func() float64 { return float64(time.Since(started)) },
		"homedir":     private("os.homedir", os.UserHomeDir),
		"hostname":    private("os.hostname", os.Hostname),
		"executable":  realm.ExecPath,
		"cpuTimes":    measured("process.cpuUsage", cpuTimes), "memory": measured("process.memoryUsage", memoryInUse),
		"tempdir": private("os.tmpdir", func() (string, error) { return os.TempDir(), nil }),
	}
	if trusted {
		members["pid"], members["uid"], members["gid"] = os.Getpid(), os.Getuid(), os.Getgid()
		members["ppid"], members["umask"] = os.Getppid(), umask
	}
	return l.object(members)
}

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
