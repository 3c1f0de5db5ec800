package plugins

// Kind says what has happened to a plugin.
type Kind string

// The kinds of Event.
const (
	Loaded    Kind = "loaded"    // it runs, and did not before
	Reloaded  Kind = "reloaded"  // a new version has taken the place of the last
	Restarted Kind = "restarted" // one of its VMs has lost its state, and a new one takes the next call
	Removed   Kind = "removed"   // its files are gone, or Configure now skips it
	Failed    Kind = "failed"    // it did not load; its last good version, if any, stays
)

// Event is a change to one plugin.
type Event struct {
	// Set is given because the first events come before Open has returned.
	Set    *Set
	Plugin string
	Kind   Kind
	// Err is the reason for Failed and Restarted.
	Err error
}
