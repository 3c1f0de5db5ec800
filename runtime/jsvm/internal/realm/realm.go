// Package realm forwards to the package of that name, which the machine shares with Node's modules.
package realm

import "github.com/sennit/sennit/runtime/internal/realm"

// Realm calls the language's own functions.
type Realm = realm.Realm

// These are the shared package's functions.
var (
	OrUndefined = realm.OrUndefined
	TextOf      = realm.TextOf
	SetTag      = realm.SetTag
	IsPair      = realm.IsPair
)
