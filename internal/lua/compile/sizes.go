package compile

import lua "github.com/yuin/gopher-lua"

// The compiler keeps a jump in 18 bits, first as the number of a label and then as a distance. It checks only the
// distance of some forward jumps, and lets the rest wrap around to another place in the code.
const maxJump = 1<<17 - 1

// These are the most labels that the compiler makes for a node.
const (
	labelsOfStatement  = 3
	labelsOfLogic      = 4
	labelsOfComparison = 1
)

const (
	engineTooLong = "too long to jump."
	tooLong       = "control structure too long; move a part of it into a function"
)

// countLabels refuses a function before the numbers of its labels can wrap around.
func (w *walker) countLabels(count int) {
	if w.function.labelCount += count; w.function.labelCount > maxJump {
		refuse(w.line, "too many branches in one function; split it")
	}
}

// span is a loop, or the way back from a goto to its label. It has the sites from first up to end.
type span struct{ line, first, end int }

// checkSpans refuses a function that has a loop with more code than a jump can cross.
func (f *function) checkSpans(compiled *lua.FunctionProto) {
	if len(compiled.Code) < maxJump {
		return
	}
	// before counts the words of all the sites before each.
	before := make([]int, len(f.sites)+1)
	for _, site := range compiled.DbgSourcePositions {
		before[site+1]++
	}
	for site := range f.sites {
		before[site+1] += before[site]
	}
	for _, s := range f.spans {
		if before[s.end]-before[s.first] >= maxJump {
			refuse(s.line, tooLong)
		}
	}
}
