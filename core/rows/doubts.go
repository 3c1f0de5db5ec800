package rows

import (
	"slices"
	"sync"
)

// doubtList may be added to by the goroutine that reads ahead while the caller asks for the layout.
type doubtList struct {
	mutex     sync.Mutex
	sentences []string
}

func (d *doubtList) add(sentence string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !slices.Contains(d.sentences, sentence) {
		d.sentences = append(d.sentences, sentence)
	}
}

func (d *doubtList) replace(sentences []string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.sentences = sentences
}

func (d *doubtList) all() []string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clone(d.sentences)
}
