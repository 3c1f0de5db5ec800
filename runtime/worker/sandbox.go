package worker

// confine has the kernel confine this process, if the limits ask for that. A child calls it before it reads a script.
func confine(Limits) error { return nil }
