package luavm

import (
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdio"
)

// standardInput returns what io.read shares with the other readers of Config.Stdin.
func (m *machine) standardInput() *stdio.Input {
	input := stdio.InputOf((*bridge.State)(m.Instance()).Instance())
	if input.Source == nil {
		input.Source = m.config.Stdin
	}
	return input
}
