package script

import "github.com/sennit/sennit/internal/hostvalue"

// Copy marks a global, argument or result as plain data. Every struct in it crosses as a table or
// object of its exported fields, even one with methods, which a script would otherwise share with Go.
// The copy is made each time the value crosses. A struct that has only hidden fields is an error.
func Copy(value any) any { return hostvalue.Copy{Value: value} }
