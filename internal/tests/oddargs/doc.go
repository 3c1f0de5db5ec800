// Package oddargs holds only a test: it calls every declared function with odd arguments, and fails on a panic.
package oddargs
