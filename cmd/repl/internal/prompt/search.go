package prompt

import (
	"regexp"

	"github.com/reeflective/readline"
)

var escaped = regexp.MustCompile(`\\(.)`)

// searchLiterally keeps what is typed after Ctrl-R quoted, since the editor takes it for a regular expression.
func searchLiterally(shell *readline.Shell) {
	rewrite := func(text string) {
		shell.Line().Set([]rune(text)...)
		shell.Cursor().Set(shell.Line().Len())
	}
	for _, name := range []string{"self-insert", "backward-delete-char", "bracketed-paste-begin"} {
		edit := shell.Keymap.Commands()[name]
		shell.Keymap.Register(map[string]func(){name: func() {
			if shell.Keymap.Local() != "isearch" {
				edit()
				return
			}
			rewrite(escaped.ReplaceAllString(string(*shell.Line()), "$1"))
			edit()
			rewrite(regexp.QuoteMeta(string(*shell.Line())))
		}})
	}
}
