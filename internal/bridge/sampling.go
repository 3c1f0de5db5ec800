package bridge

// Place is a line of one of a script's functions.
type Place struct {
	// Function is empty if the function has no name.
	Function, File string
	// FirstLine is where the function begins. It is 0 for the top level of a file.
	FirstLine, Line int
}

// Sampled is a machine that can tell a profiler where its script is.
type Sampled interface {
	// NewSampler must be called before the machine runs anything. Each stack goes to record, innermost call first, and
	// is valid only during that call. It is empty if none of the script's functions was running.
	NewSampler(record func(stack []Place)) (Sampler, error)
}

// Sampler takes samples of one machine's stack. One goroutine at a time may use it, while the script runs on another.
type Sampler interface {
	// Request asks for a sample, which the engine takes as soon as it runs script code. Requests do not add up.
	Request()
	// Collect records the sample that has been taken, in an engine that does not do so by itself.
	Collect()
}
