package tensor

import (
	"context"
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// labelBytes is the size of a string's header. Lists of labels share the text itself.
const labelBytes = 16

// labelList is the labels of an axis. The first lookup builds their index.
type labelList struct {
	texts []string
	index atomic.Pointer[labelIndex]
}

func newLabelList(texts []string) *labelList {
	if texts == nil {
		return nil
	}
	return &labelList{texts: texts}
}

// labelIndex is a hash table with linear probing, a fraction of the size of a map. A slot holds 0 if it is free, and
// else one more than the first position of a label, negated if the label occurs again.
type labelIndex struct {
	seed  maphash.Seed
	slots []int
}

// slot returns the slot that holds label, or the free one where it belongs.
func (x *labelIndex) slot(texts []string, label string) *int {
	mask := uint64(len(x.slots) - 1)
	for at := maphash.String(x.seed, label); ; at++ {
		slot := &x.slots[at&mask]
		if *slot == 0 || texts[max(*slot, -*slot)-1] == label {
			return slot
		}
	}
}

func (l *labelList) indexed(ctx context.Context) (*labelIndex, error) {
	if index := l.index.Load(); index != nil {
		return index, nil
	}
	index := &labelIndex{maphash.MakeSeed(), make([]int, 1<<bits.Len(uint(len(l.texts)+len(l.texts)/4)))}
	for i, label := range l.texts {
		if ended(ctx, i) {
			return nil, ctx.Err()
		}
		if slot := index.slot(l.texts, label); *slot == 0 {
			*slot = i + 1
		} else {
			*slot = min(*slot, -*slot)
		}
	}
	l.index.Store(index)
	return index, nil
}

// Key picks one position of an axis. Make it with [Position] or [Label].
type Key struct {
	position int
	label    string
	isLabel  bool
}

// Position returns the key of a position, counted from 0.
func Position(position int) Key { return Key{position: position} }

// Label returns the key of the position that has a label. It is an error to use it where several have.
func Label(label string) Key { return Key{label: label, isLabel: true} }

func (a axis) resolve(ctx context.Context, key Key) (int, error) {
	switch {
	case key.isLabel:
		return a.lookUp(ctx, key.label)
	case key.position < 0:
		return 0, fault.New(fault.Argument, "the position is before the first of the axis %s, which has size %d; "+
			"pick one within it", a.name, a.size)
	case key.position >= a.size:
		return 0, fault.New(fault.Argument, "the axis %s has size %d, so it has no %s position; pick one within it",
			a.name, a.size, textutil.Ordinal(key.position))
	}
	return key.position, nil
}

func (a axis) lookUp(ctx context.Context, label string) (int, error) {
	if a.labels == nil {
		return 0, fault.New(fault.Argument, "the axis %s has no labels, so %s picks nothing; "+
			"give a position, or add labels with `with_labels`", a.name, fault.Quote(label))
	}
	index, err := a.labels.indexed(ctx)
	if err != nil {
		return 0, err
	}
	texts := a.labels.texts
	slot := *index.slot(texts, label)
	if slot == 0 {
		return 0, fault.New(fault.Name, "the axis %s has no label %s; %s", a.name, fault.Quote(label), a.hint(label))
	}
	if slot < 0 {
		second := -slot + slices.Index(texts[-slot:], label)
		return 0, fault.New(fault.Name, "the label %s is both the %s and the %s of the axis %s; give a position",
			fault.Quote(label), textutil.Ordinal(-slot-1), textutil.Ordinal(second), a.name)
	}
	return slot - 1, nil
}

// hint suggests a label that is spelled like the missing one. It does not search a large vocabulary: that takes long,
// and some word in it is always close.
func (a axis) hint(missing string) string {
	const mostCompared = 1000
	if a.size <= mostCompared {
		if nearest, found := fault.Nearest(missing, a.labels.texts); found {
			return "did you mean " + fault.Quote(nearest) + "?"
		}
	}
	return fmt.Sprintf("`labels` lists the %d that it has", a.size)
}

// WithLabels returns t with a label for each position of dim, or with none if labels is nil. It does not copy them.
func (t *Tensor) WithLabels(dim string, labels []string) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	labelled, err := checkAxes([]Axis{{t.axes[at].name.String(), t.axes[at].size, labels}})
	if err != nil {
		return nil, err
	}
	return t.withAxes(replaced(t.axes, at, 1, labelled...)), nil
}
