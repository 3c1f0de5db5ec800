package luavm

import (
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdin"
)

// standardInput returns what io.read shares with the other readers of Config.Stdin.
func (m *machine) standardInput() *stdin.Input {
	input := stdin.Of((*bridge.State)(m.Instance()).Instance())
	if input.Source == nil {
		input.Source = m.config.Stdin
	}
	return input
}
