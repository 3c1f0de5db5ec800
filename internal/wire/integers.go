package wire

import "github.com/sennit/sennit/internal/bridge"

// markedInteger is the number of a node that its container remembers as a wide integer.
const markedInteger = 1

func (n *node) markIntegers(marks []bool) {
	for i := range min(len(marks), len(n.items)) {
		if marks[i] {
			n.items[i].number = markedInteger
		}
	}
}

func (n *node) integers() (marks []bool) {
	for i, item := range n.items {
		if item.number == markedInteger && (item.kind == bridge.KindString || item.kind == bridge.KindBigInt) {
			if marks == nil {
				marks = make([]bool, len(n.items))
			}
			marks[i] = true
		}
	}
	return marks
}

// replayIntegers passes the marks of a node's items to the container that was made from it, and returns that.
func (n *node) replayIntegers(f bridge.Frame, container bridge.Value) bridge.Value {
	if digits, ok := f.(bridge.DigitsFrame); ok {
		if marks := n.integers(); marks != nil {
			digits.MarkIntegers(container, n.keys, marks)
		}
	}
	return container
}

func (f *hostFrame) MarkIntegers(container bridge.Value, _ []string, marks []bool) {
	container.(*node).markIntegers(marks)
}

func (f *hostFrame) Integers(container bridge.Value, _ []string) []bool {
	return container.(*node).integers()
}
