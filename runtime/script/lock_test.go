package script

import (
	"sync"
	"testing"
)

func TestTheLockHasOneHolderThoughWaitersGiveUp(t *testing.T) {
	var l lock
	var group sync.WaitGroup
	impatient := make(chan struct{})
	close(impatient)
	count, counts := 0, make([]int, 8)
	for i := range counts {
		group.Go(func() {
			for range 5000 {
				if i%2 == 0 {
					l.take()
				} else if !l.try() && !l.await(impatient) {
					continue
				}
				count++
				counts[i]++
				l.release()
			}
		})
	}
	group.Wait()
	for _, own := range counts {
		count -= own
	}
	if count != 0 || !l.try() {
		t.Errorf("%d turns overlapped, or the lock is still held", -count)
	}
}
