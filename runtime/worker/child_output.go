package worker

import (
	"io"
	"os"
	"slices"

	"github.com/sennit/sennit/internal/stdio"
)

func (c *child) output(s *settings, to verb, own *os.File) io.Writer {
	switch stream := to - writeStdout; {
	case s.Direct[stream+1]:
		return own
	case s.Muted[stream]:
		return io.Discard
	}
	return remoteOutput{child: c, to: to}
}

// remoteOutput sends a script's output to the host. Only the first write of a call waits to hear whether it failed,
// since a round trip for each would be slow.
type remoteOutput struct {
	child *child
	to    verb
	level *stdio.Level
}

func (o remoteOutput) At(level stdio.Level) io.Writer {
	o.level = &level
	return o
}

func (o remoteOutput) Write(data []byte) (int, error) {
	c := o.child
	for piece := range slices.Chunk(data, chunkSize) {
		m := &message{Verb: o.to, Level: o.level, Text: string(piece), Flag: c.awaited}
		if !m.Flag {
			c.unacknowledged = true
			if c.main.send(m) != nil {
				os.Exit(0)
			}
			continue
		}
		answer, err := c.request(m)
		if err == nil {
			err = c.guest.Decode(answer.Failure)
		}
		c.awaited = err != nil
		if err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

// syncOutput waits until the host has written all output, so that a write over the side link cannot overtake
// it.
func (c *child) syncOutput() {
	if c.unacknowledged {
		_, _ = c.request(&message{Verb: writeStdout, Flag: true}) // it writes nothing, so cannot fail
	}
}
