// Package advice words the library's messages for a person at the command line. The library
// gives its advice to a Go host, whose options that person does not have.
package advice

import (
	"regexp"

	"github.com/sennit/sennit/runtime/script"
)

// On the command line, only --sandbox withholds anything from a script.
var rewordings = []struct {
	forHost *regexp.Regexp
	forUser string
}{
	{regexp.MustCompile(`; the host can (grant it with std|set Config)\.\w+`), "; run the script without --sandbox"},
	{regexp.MustCompile(`outside the files that the host has granted`), "outside the folder given to --sandbox"},
	{regexp.MustCompile(`; the engine's WithMaxSource raises it`), "; split it into smaller files"},
	{regexp.MustCompile(`unknown encoding .*; use a name such as .*`), `$0; "sennit convert -l" lists all`},
}

// Report is script.Error's Report, with advice that works on the command line.
func Report(err error) string { return Reword(script.AsError(err).Report()) }

// Reword gives a message the advice that works on the command line.
func Reword(message string) string {
	for _, rewording := range rewordings {
		message = rewording.forHost.ReplaceAllString(message, rewording.forUser)
	}
	return message
}
