// Package unitext normalizes text, changes its case, and splits it into graphemes. It corrects x/text and uniseg where
// they depart from Unicode's rules, and lets a caller stop long work. All text must be valid UTF-8.
package unitext

import (
	"encoding/binary"
	"sync/atomic"
	"unicode/utf8"
)

// Check is called every so often with the size of the result so far, and ends the work with its error. It may be nil.
type Check func(size int) error

// stride is about how many bytes of input pass between two checks.
const stride = 32 << 10

func (c Check) at(size int) error {
	if c == nil {
		return nil
	}
	return c(size)
}

const highBits = 0x8080808080808080

// wordAt returns the eight bytes from i on.
func wordAt(s string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(s[i : i+8])) }

// runeStart moves i forward to the start of a character, or back to the end of s.
func runeStart(s string, i int) int {
	for i < len(s) && !utf8.RuneStart(s[i]) {
		i++
	}
	return min(i, len(s))
}

// runeCache remembers a library's answer for each character that has been seen; 0 means that there is none yet. It
// allocates a page of 256 characters on first use, and goroutines may share it.
type runeCache [(utf8.MaxRune + 1) >> 8]atomic.Pointer[[256]atomic.Uint32]

func (c *runeCache) get(r rune) uint32 {
	if page := c[r>>8].Load(); page != nil {
		return page[byte(r)].Load()
	}
	return 0
}

func (c *runeCache) set(r rune, answer uint32) uint32 {
	if c[r>>8].Load() == nil {
		c[r>>8].CompareAndSwap(nil, new([256]atomic.Uint32))
	}
	c[r>>8].Load()[byte(r)].Store(answer)
	return answer
}
