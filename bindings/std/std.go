// Package std declares Sennit's script modules: utf, text, floats, dims, files, json, path, proc, hash and tensor.
// [Modules] returns them, and each [Option] grants them some access to files or programs.
//
// The work is done in the packages under core. Each module is declared in the file of its name, and the larger ones go
// on in files with that prefix. files_open.go and files_cwd.go are the way from a script's path to the granted files,
// summaries.go has what a prompt shows for a handle, and system_*.go have the calls behind Node's modules.
package std

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// Option grants the modules something.
type Option func(*grants)

type grants struct {
	local   localFiles
	backend Files
}

// Modules returns the modules. With no option a script gets no files and no programs.
// A host's own module that is named path, proc, hash or tensor takes the place of the one here.
func Modules(opts ...Option) []bindings.Module {
	var granted grants
	granted.backend = &granted.local
	for _, opt := range opts {
		opt(&granted)
	}
	modules := []bindings.Module{
		filesModule(&granted), pathModule(&granted), procModule(&granted), hashModule(&granted), tensorModule(&granted),
	}
	for i, module := range modules {
		declared := bridge.ModuleRef(module).Module()
		declared.Grants, declared.GivesWay = &granted, i > 0
		declared.SystemCalls = func() []*bridge.Function {
			return bridge.ModuleRef(granted.SystemCalls(declared.Name)).Module().Functions
		}
		markStandard(module)
	}
	all := slices.Concat(grantFree(), modules)
	markOnce.Do(func() { markHandles(all) })
	return all
}

// grantFree returns the modules that need no grant. They are the same for every host, so they are declared once.
var grantFree = sync.OnceValue(func() []bindings.Module {
	modules := []bindings.Module{utfModule(), textModule(), floatsModule(), dimsModule(), jsonModule()}
	for _, module := range modules {
		markComputing(bridge.ModuleRef(module).Module().Functions)
	}
	return modules
})

// ReadFrom lets scripts read fsys. They are as confined as fsys is: use the FS of
// an os.Root, since os.DirFS follows symbolic links out of its folder.
func ReadFrom(fsys fs.FS) Option { return func(g *grants) { g.local.Read = fsys } }

// WriteTo lets scripts write files and make folders inside root.
func WriteTo(root *os.Root) Option { return func(g *grants) { g.local.Write = root } }

// ManageIn lets scripts remove, rename and link what is inside root, and set its modes and times.
func ManageIn(root *os.Root) Option { return func(g *grants) { g.local.Manage = root } }

// AllFiles lets scripts read, write and manage whatever the process can. It is for trusted scripts.
func AllFiles() Option { return func(g *grants) { g.local.All = true } }

// RunPrograms lets scripts run just these programs, with any arguments. They are found on the host's
// PATH, start in the folder of WriteTo if there is one, and see almost none of the host's environment.
// A program is not confined to the granted files, so grant none that can run others, such as a shell.
func RunPrograms(names ...string) Option {
	return func(g *grants) { g.local.Programs.Names = slices.Concat(g.local.Programs.Names, names) }
}

// AllPrograms lets scripts run any program, with the host's environment. It is for trusted scripts.
func AllPrograms() Option { return func(g *grants) { g.local.Programs.All = true } }

// Stdio says what the path "-" reads and writes. Either may be nil.
func Stdio(in io.Reader, out io.Writer) Option {
	if in != nil {
		in = blocking.NewReader(in) // one for all VMs, so that a read which one gave up is not lost
	}
	return func(g *grants) { g.local.Stdin, g.local.Stdout = in, out }
}

// WatchReads is for showing progress. watch is called for each file that is read as
// a stream, with its size or -1. The writer that it returns, if not nil, is given the
// bytes as they are read, perhaps on another goroutine, and is closed with the file.
func WatchReads(watch func(path string, size int64) io.WriteCloser) Option {
	return func(g *grants) { g.local.Watch = watch }
}

// markOnce guards markHandles. The classes of the standard handles are shared by all hosts, so they are marked once.
var markOnce sync.Once

// markHandles makes readers, writers and statistics take one call at a time. They have no locks of their own, and a
// host's callback on another goroutine may use one while the script is inside a call on the same handle.
func markHandles(modules []bindings.Module) {
	for _, module := range modules {
		for _, function := range bridge.ModuleRef(module).Module().Functions {
			markShape(function.Result)
		}
	}
}

func markShape(shape *bridge.Shape) {
	for _, choice := range shape.Choices {
		markShape(choice)
	}
	switch class := shape.Class; {
	case class == nil:
	case class.Value == nil:
		class.Serial = true
	default: // a tensor never changes, and has no file to wait for
		markComputing(class.Methods)
		markComputing(class.Operators)
	}
}

// markComputing declares that the functions only compute and never wait, so that the memory guard counts the time in
// them as the script's own.
func markComputing(functions []*bridge.Function) {
	for _, function := range functions {
		function.Computes = true
	}
}

// markStandard has MaxCPU count the processor time in a module's functions.
func markStandard(module bindings.Module) bindings.Module {
	for _, function := range bridge.ModuleRef(module).Module().Functions {
		function.Standard = true
	}
	return module
}
