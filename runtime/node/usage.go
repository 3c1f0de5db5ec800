package node

import "runtime/metrics"

// memoryInUse returns the bytes that Go holds from the system, those of its heap, and those of the heap's objects.
func memoryInUse() []float64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"},
	}
	metrics.Read(samples)
	size := func(i int) float64 { return float64(samples[i].Value.Uint64()) }
	return []float64{size(0) - size(1), size(2) + size(3), size(2)}
}
