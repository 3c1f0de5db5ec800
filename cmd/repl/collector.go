package main

// ballast spares a script with a small heap from a collection every 4 MB, without
// letting a large heap grow as a higher GOGC would. It is never touched, so it takes no memory.
func ballast() []byte { return make([]byte, 10<<20) }
