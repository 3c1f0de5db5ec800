// Package oddargs holds only tests, which call every function with odd arguments. They fail on a panic, and on a
// result that is different under the kernel's filter.
package oddargs
