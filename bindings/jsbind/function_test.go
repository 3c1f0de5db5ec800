package jsbind

import (
	"strings"
	"testing"
)

func TestIsShortASCIISeesEveryByte(t *testing.T) {
	for length := range 65 {
		plain := strings.Repeat("\x7f", length)
		if !isShortASCII(plain) {
			t.Errorf("%d plain bytes were refused", length)
		}
		for at := range length {
			if isShortASCII(plain[:at] + "\x80" + plain[at+1:]) {
				t.Errorf("byte %d of %d was missed", at, length)
			}
		}
	}
}
