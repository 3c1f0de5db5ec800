package main

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/sennit/sennit/bindings/std"
)

// settings is the global of that name in a tenant's plugin.
type settings struct {
	PerMinute int
	Label     string
}

// tenant is what the service's operator has set for one customer. A plugin cannot change it.
type tenant struct {
	settings   settings
	readsFiles bool
	people     []string
}

var tenants = map[string]tenant{
	"acme":    {settings: settings{PerMinute: 3, Label: "acme-ok"}, readsFiles: true, people: []string{"ada", "grace"}},
	"globex":  {settings: settings{PerMinute: 5, Label: "globex-ok"}, people: []string{"edsger", "barbara"}},
	"initech": {settings: settings{PerMinute: 60, Label: "initech-ok"}, people: []string{"alan", "frances"}},
}

func (t tenant) grants(ownFolder fs.FS) []std.Option {
	if t.readsFiles {
		return []std.Option{std.ReadFrom(ownFolder)}
	}
	return nil
}

// person is an entry of a tenant's directory. Email is empty if the name is unknown.
type person struct {
	Name  string
	Email string
}

// findPerson takes as long as a remote directory might, which is why plugins start their lookups together.
func findPerson(ctx context.Context, tenant, name string) (person, error) {
	select {
	case <-ctx.Done():
		return person{}, ctx.Err()
	case <-time.After(100 * time.Millisecond):
	}
	if !slices.Contains(tenants[tenant].people, name) {
		return person{Name: name}, nil
	}
	return person{Name: name, Email: name + "@" + tenant + ".example"}, nil
}
