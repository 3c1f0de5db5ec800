package worker

import (
	"context"
	"time"

	"github.com/sennit/sennit/internal/fileop"
)

// fileOpMessage is a request or its result. CBOR would round their times to seconds, so those travel in a field of
// their own.
type fileOpMessage struct {
	Request fileop.Request
	Result  fileop.Result
	Times   [][2]int64
}

func (m *fileOpMessage) times() []*time.Time {
	times := []*time.Time{&m.Request.Accessed, &m.Request.Modified}
	if info := m.Result.Info; info != nil {
		times = append(times, &info.Accessed, &info.Modified, &info.Changed, &info.Born)
	}
	return times
}

func (m *fileOpMessage) pack() *fileOpMessage {
	for _, t := range m.times() {
		m.Times = append(m.Times, [2]int64{t.Unix(), int64(t.Nanosecond())})
		*t = time.Time{}
	}
	return m
}

func (m *fileOpMessage) unpack() *fileOpMessage {
	for i, t := range m.times() {
		if i < len(m.Times) {
			*t = time.Unix(m.Times[i][0], m.Times[i][1])
		}
	}
	return m
}

// Perform has the host make the call.
func (c *fileClient) Perform(_ context.Context, r fileop.Request) (fileop.Result, error) {
	return c.perform(&sideMessage{Verb: performFileOp}, r)
}

func (c *fileClient) perform(request *sideMessage, r fileop.Request) (fileop.Result, error) {
	request.FileOp = (&fileOpMessage{Request: r}).pack()
	answer, err := c.ask(request)
	if err != nil || answer.FileOp == nil {
		return fileop.Result{}, err
	}
	return answer.FileOp.unpack().Result, nil
}

func (s *fileServer) perform(ctx context.Context, r fileop.Request, answer *sideMessage) error {
	performer, err := fileop.For(until(ctx, s.granted), r.Path)
	if err != nil {
		return err
	}
	s.copying.RLock()
	defer s.copying.RUnlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	result, err := performer.Perform(ctx, r)
	answer.FileOp = (&fileOpMessage{Result: result}).pack()
	if result.Cleanup == nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ended {
		return result.Cleanup()
	}
	s.cleanups = append(s.cleanups, result.Cleanup)
	return err
}
