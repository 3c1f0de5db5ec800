package main

// ballast makes the heap look larger, so that a script with a small heap is not collected every 4 MB. Unlike a
// higher GOGC, it does not let a large heap grow further. It is never touched, so it takes no memory.
func ballast() []byte { return make([]byte, 10<<20) }
