package script

import (
	"slices"
	"sync"
	"sync/atomic"
)

// lock is a mutex whose waiters take turns, and can give up. A channel would do as much, but takes several times as long
// when nobody waits.
type lock struct {
	// wanted counts the holder and the waiters. It rises from 0 without the mutex, and from more only under it.
	wanted atomic.Int32
	mutex  sync.Mutex
	queue  []chan struct{}
}

func (l *lock) try() bool { return l.wanted.CompareAndSwap(0, 1) }

// await takes the lock, unless giveUp is closed first.
func (l *lock) await(giveUp <-chan struct{}) (taken bool) {
	turn := make(chan struct{})
	l.mutex.Lock()
	if l.wanted.Add(1) == 1 {
		l.mutex.Unlock()
		return true
	}
	l.queue = append(l.queue, turn)
	l.mutex.Unlock()
	select {
	case <-turn:
		return true
	case <-giveUp:
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	place := slices.Index(l.queue, turn)
	if place >= 0 {
		l.queue = slices.Delete(l.queue, place, place+1)
		l.wanted.Add(-1)
	}
	return place < 0
}

func (l *lock) take() { l.await(nil) }

// release passes the lock to the one that has waited longest.
func (l *lock) release() {
	if l.wanted.CompareAndSwap(1, 0) {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.wanted.Add(-1) > 0 {
		close(l.queue[0])
		l.queue = l.queue[1:]
	}
}
