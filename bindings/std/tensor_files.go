package std

import b "github.com/sennit/sennit/bindings"

// tensorFileFunctions declares the functions of the tensor module that read and write files.
func tensorFileFunctions(*grants) []b.Member { return nil }
