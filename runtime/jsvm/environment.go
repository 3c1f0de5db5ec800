package jsvm

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
)

// environment is process.env, which holds only strings. It is the VM's own copy.
type environment struct {
	m *machine
	// values has no prototype, and keeps the order in which names were added.
	values *goja.Object
	// firstZone is the value of TZ when the VM started, or nil if it was not set.
	firstZone goja.Value
}

func (m *machine) newEnvironment() *goja.Object {
	variables := map[string]string{}
	if m.config.Trusted {
		for _, variable := range os.Environ() {
			name, value, _ := strings.Cut(variable, "=")
			variables[name] = value
		}
	}
	maps.Copy(variables, m.config.Env)
	values := m.vm.CreateObject(nil)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		realm.Must(values.Set(name, variables[name]))
	}
	return m.vm.NewDynamicObject(&environment{m, values, values.Get("TZ")})
}

// PlainData marks it as a map for package adapter, so that it can be passed to a Go function like an ordinary object.
func (*environment) PlainData() {}

func (e *environment) Get(name string) goja.Value { return e.values.Get(name) }
func (e *environment) Has(name string) bool       { return e.values.Get(name) != nil }
func (e *environment) Keys() []string             { return e.values.Keys() }

func (e *environment) Set(name string, value goja.Value) bool {
	text, _, _ := strings.Cut(realm.Text(e.m.vm, realm.OrUndefined(value)).String(), "\x00") // a C string ends at NUL
	if name == "TZ" && (e.firstZone == nil || text != e.firstZone.String()) {
		e.m.checkZone(text)
	}
	return name == "" || e.values.Set(name, text) == nil
}

func (e *environment) Delete(name string) bool {
	if name == "TZ" && e.m.config.Trusted && os.Getenv("TZ") != "" && !isLocal(systemZone()) {
		e.m.refuseZone("remove")
	}
	return e.values.Delete(name) == nil
}

// checkZone refuses a value of TZ that would change Date's zone in Node. Here Date follows the zone of the whole
// process, which one script must not change.
func (m *machine) checkZone(name string) {
	name = strings.TrimPrefix(name, ":")
	var zone *time.Location
	// A script that saves an unset TZ and restores it later assigns "undefined", which Node also takes for UTC.
	if slices.Contains([]string{"", "UTC", "UTC0", "Etc/UTC", "GMT", "undefined"}, name) {
		zone = time.UTC
	} else if m.config.Trusted {
		zone, _ = time.LoadLocation(name) // one that is not known is refused too
	}
	if !isLocal(zone) {
		m.refuseZone("change")
	}
}

func (m *machine) refuseZone(verb string) {
	m.binding.Throw(fault.New(fault.Argument, "a script cannot %s process.env.TZ, since Date keeps the time zone "+
		"of the process; set TZ before the program starts, as in TZ=Europe/Paris sennit main.js, "+
		"or for a child, in its option `env`", verb))
}

// systemZone returns the zone that applies when TZ is not set.
func systemZone() *time.Location {
	if data, err := os.ReadFile("/etc/localtime"); err == nil {
		if zone, err := time.LoadLocationFromTZData("", data); err == nil {
			return zone
		}
	}
	return time.UTC
}

// isLocal reports whether a zone has the offsets of the process's own, from 1900 to 2100.
func isLocal(zone *time.Location) bool {
	if zone == nil {
		return false
	}
	for _, walked := range []*time.Location{zone, time.Local} {
		for at := time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC); !at.IsZero() && at.Year() < 2100; {
			_, offset := at.In(zone).Zone()
			if _, local := at.Local().Zone(); offset != local {
				return false
			}
			_, end := at.In(walked).ZoneBounds()
			if !end.IsZero() && !end.After(at) {
				end = at.Add(time.Hour)
			}
			at = end
		}
	}
	return true
}
