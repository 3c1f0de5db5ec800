package wirebind

import "github.com/sennit/sennit/internal/bridge"

// markedInteger is the number of a node that its container remembers as a wide integer.
const markedInteger = 1

func (n *node) markIntegers(positions map[bridge.Step]bool) {
	for i := 0; len(positions) > 0 && i < len(n.items); i++ {
		if item := n.items[i]; item.hasDigits() && positions[bridge.StepTo(n.keys, i)] {
			item.number = markedInteger
		}
	}
}

func (n *node) hasDigits() bool { return n.kind == bridge.KindString || n.kind == bridge.KindBigInt }

func (n *node) integers() (positions map[bridge.Step]bool) {
	for i, item := range n.items {
		if item.hasDigits() && item.number == markedInteger {
			if positions == nil {
				positions = map[bridge.Step]bool{}
			}
			positions[bridge.StepTo(n.keys, i)] = true
		}
	}
	return positions
}

// replayIntegers passes the marks of a node's items to the container that was made from it, and returns that.
func (n *node) replayIntegers(f bridge.Frame, container bridge.Value) bridge.Value {
	if digits, ok := f.(bridge.DigitsFrame); ok {
		if positions := n.integers(); positions != nil {
			digits.MarkIntegers(container, positions)
		}
	}
	return container
}

func (f *hostFrame) MarkIntegers(container bridge.Value, positions map[bridge.Step]bool) {
	container.(*node).markIntegers(positions)
}

func (f *hostFrame) Integers(container bridge.Value) map[bridge.Step]bool {
	return container.(*node).integers()
}
