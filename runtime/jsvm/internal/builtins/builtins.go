// Package builtins gathers what jsvm needs to add to goja's globals and to mend them.
package builtins

import (
	"github.com/sennit/sennit/internal/jslayout"
	"github.com/sennit/sennit/runtime/jsvm/internal/console"
	"github.com/sennit/sennit/runtime/jsvm/internal/textcodec"
)

// Console makes the console object.
var Console = console.New

// TextEncoder and TextDecoder make the constructors of those names.
var TextEncoder, TextDecoder = textcodec.Encoder, textcodec.Decoder

// BodyOf points at the Go code of a native function.
var BodyOf = jslayout.BodyOf
