// Package wording has the phrases that the errors of several packages share.
package wording

import "fmt"

// Ordinal names a position in words that hold whether the reader counts from 0 or from 1.
func Ordinal(position int) string {
	number := uint(position) + 1
	if last := number % 10; last >= 1 && last <= 3 && number%100/10 != 1 {
		return fmt.Sprint(number, [...]string{"st", "nd", "rd"}[last-1])
	}
	return fmt.Sprint(number, "th")
}
