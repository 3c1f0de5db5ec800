package prompt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"golang.org/x/term"

	"github.com/sennit/sennit/internal/sys/blocking"
)

// reader gives one whole entry, errCanceled, or io.EOF.
type reader func() (string, error)

// newReader leaves out the line editor where its escape sequences would end up in the output.
func (s *session) newReader() reader {
	if !term.IsTerminal(int(os.Stdout.Fd())) || os.Getenv("TERM") == "dumb" {
		return s.plainReader()
	}
	return s.editor()
}

func (s *session) promptText() string { return s.current.engine.Name() + "> " }

func (s *session) isWhole(source string) bool {
	if name, argument, ok := splitCommand(source); ok {
		return name != "time" || !s.current.isUnfinished(argument)
	}
	return !s.current.isUnfinished(source)
}

func (s *session) plainReader() reader {
	var typing context.Context
	input := bufio.NewReader(blocking.Keyboard(os.Stdin, func() context.Context { return typing }))
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // so that Ctrl-C between two entries does not end the process
	return func() (source string, err error) {
		var stop context.CancelFunc
		typing, stop = signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		for prompt := s.promptText(); source == "" || !s.isWhole(source); prompt = "... " {
			fmt.Fprint(os.Stderr, prompt)
			line, err := input.ReadString('\n')
			if err != nil {
				fmt.Fprintln(os.Stderr)
				if typing.Err() != nil {
					return "", errCanceled
				}
				return "", io.EOF
			}
			source += line
		}
		return strings.TrimSuffix(source, "\n"), nil
	}
}

var (
	// Without the three meta settings, a typed é is dropped.
	editorSettings = map[string]bool{
		"convert-meta": false, "input-meta": true, "output-meta": true,
		"enable-bracketed-paste": true, "multiline-column": true, "menu-complete-display-prefix": true,
		"cursor-position-probe": false, // a terminal that does not answer would hang the prompt
	}
	editorKeys = map[string]string{
		`\M-[A`: "up-line-or-history", `\M-OA`: "up-line-or-history",
		`\M-[B`: "down-line-or-history", `\M-OB`: "down-line-or-history",
		`\C-i`: "menu-complete", `\M-#`: "redraw-current-line",
	}
)

// maxCallLength bounds the search, made at every key, for the call that the cursor is in.
const maxCallLength = 400

// keepPartialLine moves below output that has no line end, which the prompt would
// overwrite. A screen's width of spaces wraps unless it starts in the first column.
func keepPartialLine() {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		fmt.Print(strings.Repeat(" ", width), "\r")
	}
}

func (s *session) editor() reader {
	shell := readline.NewShell()
	for name, value := range editorSettings {
		_ = shell.Config.Set(name, value) // these never fail
	}
	// The editor greys out what matches this, by default from any # on, which is an operator in Lua.
	_ = shell.Config.Set("comment-begin", `\b\B`)
	searchLiterally(shell)
	for key, action := range editorKeys {
		for _, keymap := range []string{"emacs", "vi-insert"} {
			_ = shell.Config.Bind(keymap, inputrc.Unescape(key), action, false)
		}
	}
	shell.Prompt.Primary(s.promptText)
	shell.History.Add("history", loadHistory(historyPath(), func() string { return s.current.engine.Name() }))
	shell.AcceptMultiline = func(line []rune) bool { return s.isWhole(string(line)) }
	shell.PasteTransformer = func(text string) string { return strings.TrimRight(text, "\n") }
	shell.Completer = s.complete
	shell.Hint.SetProvider(func(line []rune, cursor int) []rune {
		return []rune(s.current.signatureAt(string(line[max(cursor-maxCallLength, 0):min(cursor, len(line))])))
	})
	if os.Getenv("NO_COLOR") == "" {
		shell.SyntaxHighlighter = func(line []rune) string { return s.current.highlight(string(line)) }
	} else {
		_ = shell.Config.Set("multiline-column", false) // the editor always draws it in grey
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // so that Ctrl-C between two entries does not end the process
	return func() (string, error) {
		keepPartialLine()
		source, err := shell.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			return "", errCanceled
		case err != nil && !errors.Is(err, io.EOF):
			return "", fmt.Errorf("%w: %v", errTerminal, err)
		}
		return source, err
	}
}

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
