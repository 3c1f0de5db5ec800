// Package repair mends the answers in which goja differs from ECMA-262.
package repair
