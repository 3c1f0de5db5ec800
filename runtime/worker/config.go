package worker

import (
	"cmp"
	"io"
	"os"
	"reflect"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/script"
)

// This file is the one place where a script.Config crosses to a worker. A field that is plain data crosses by itself.
// Any other needs code here that forwards it, and a test fails until it has that.

// settings is what a worker needs to rebuild its host's Config.
type settings struct {
	Engine string
	Limits Limits
	// Plain holds the encoded value of each plain field, by name.
	Plain map[string]cbor.RawMessage
	// Standard and Own name the modules that the worker builds, from std and from the Setup.
	Standard, Own []string
	Imports       bool
	// Direct says which of standard input, output and error the worker has as its own.
	Direct [3]bool
	// Muted says which of output and error go nowhere.
	Muted [2]bool
}

// hostSide is the part of a Config that stays in the host, and serves the worker from there.
type hostSide struct {
	modules []bindings.Module
	granted std.Files
	direct  [3]*os.File
}

// isPlain reports whether a field of a Config can be sent as it is.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Bool, reflect.Int, reflect.Int64, reflect.String:
		return true
	case reflect.Slice, reflect.Map:
		return isPlain(t.Elem())
	}
	return false
}

// splitConfig divides the Config, in the host, into what is sent to the worker and what stays.
func (m *machine) splitConfig() (*settings, hostSide, error) {
	c := m.config
	s := &settings{
		Engine: m.engine.Name(), Limits: m.limits(), Plain: map[string]cbor.RawMessage{},
		Imports: c.Imports != nil, Muted: [2]bool{c.Stdout == io.Discard, c.Stderr == io.Discard},
	}
	var kept hostSide
	kept.modules, kept.granted = m.splitModules(s)
	// Programs that a trusted script starts need the real streams.
	for i, stream := range []any{c.Stdin, c.Stdout, c.Stderr} {
		if file, ok := stream.(*os.File); ok && c.Trusted {
			kept.direct[i], s.Direct[i] = file, true
		}
	}
	mode, err := encoding()
	for field, value := range reflect.ValueOf(c).Fields() {
		if err == nil && isPlain(field.Type) {
			s.Plain[field.Name], err = mode.Marshal(value.Interface())
		}
	}
	return s, kept, err
}

// splitModules records in s the modules that the worker builds itself, and returns those that stay in the host.
func (m *machine) splitModules(s *settings) (hosted []bindings.Module, granted std.Files) {
	standard := standardModules()
	for _, module := range m.config.Modules {
		if module == (bindings.Module{}) {
			return m.config.Modules, nil // Offer reports the error
		}
		isOwn := func(own bindings.Module) bool {
			return own.Name() == module.Name() && !slices.Contains(standard, own) && filesOf(own) == nil
		}
		switch files := filesOf(module); {
		case files != nil || slices.Contains(standard, module):
			s.Standard, granted = append(s.Standard, module.Name()), cmp.Or(files, granted)
		case slices.ContainsFunc(m.setup.Modules, isOwn):
			s.Own = append(s.Own, module.Name())
		default:
			hosted = append(hosted, module)
		}
	}
	return hosted, granted
}

// joinConfig rebuilds the Config in the worker. offer has the modules and globals that stay in the host.
func (c *child) joinConfig(s *settings, offer *wire.Message) (config script.Config, err error) {
	mode, err := decoding()
	for field, value := range reflect.ValueOf(&config).Elem().Fields() {
		if err == nil && isPlain(field.Type) {
			err = mode.Unmarshal(s.Plain[field.Name], value.Addr().Interface())
		}
	}
	if err != nil {
		return config, err
	}
	config.Stdin = &remoteReader{c.side, stdinHandle}
	if s.Direct[0] {
		config.Stdin = os.Stdin
	}
	config.Stdout, config.Stderr = c.output(s, writeStdout, os.Stdout), c.output(s, writeStderr, os.Stderr)
	config.OnError = c.keepLeftoverFailure
	if s.Imports {
		config.Imports = remoteImports{c.side}
	}
	config.Modules, config.Globals, err = c.guest.Accept(offer)
	if len(s.Standard) > 0 {
		config.Modules = append(config.Modules, named(std.Modules(std.WithFiles(c.side)), s.Standard)...)
	}
	config.Modules = append(config.Modules, named(c.setup.Modules, s.Own)...)
	return config, err
}

func named(modules []bindings.Module, names []string) []bindings.Module {
	return slices.DeleteFunc(slices.Clone(modules),
		func(m bindings.Module) bool { return !slices.Contains(names, m.Name()) })
}

// filesOf returns the files that a module of package std was granted, or nil for any other module.
func filesOf(module bindings.Module) std.Files {
	if granted, ok := bridge.ModuleRef(module).Module().Grants.(interface{ Backend() std.Files }); ok {
		return granted.Backend()
	}
	return nil
}
