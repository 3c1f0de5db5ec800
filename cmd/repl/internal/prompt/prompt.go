// Package prompt is the interactive session: it reads entries, runs them in either
// language, and prints their values.
//
// prompt.go has the loop, and reader.go the line editor. language.go has the state of each language, and tokens.go a
// rough scanner for both. commands.go has the dot commands, help.go the pages of help, complete.go completion and
// suggestions, and history.go the file of past entries.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

// Config is what a session needs of the command.
type Config struct {
	// Lua and JS should run in workers, so that any entry can be stopped without ending the session.
	Lua, JS   script.Engine
	StartInJS bool
	Script    script.Config
	Banner    string
	// Running is told each entry's context, which ends with the entry.
	Running func(context.Context)
}

type session struct {
	Config
	lua, js, current *language
	entries          int
	timing           bool
}

// Run holds a session on the terminal until its input ends. A script's exit is returned as its error.
func Run(c Config) (err error) {
	c.Script.ModuleGlobals = true
	s := &session{Config: c, lua: newLua(c.Lua), js: newJS(c.JS)}
	defer func() {
		if closeErr := errors.Join(s.lua.close(), s.js.close()); closeErr != nil {
			err = closeErr
		}
	}()
	s.current = s.lua
	if c.StartInJS {
		s.current = s.js
	}
	if err := s.current.start(c.Script); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, c.Banner)
	for read := s.newReader(); ; {
		source, err := read()
		if err == nil {
			err = s.handle(source)
		}
		switch {
		case err == nil || errors.Is(err, errCanceled):
		case errors.Is(err, io.EOF) && !errors.As(err, new(*script.Error)):
			return nil
		case script.AsError(err).Code == script.Exit || errors.Is(err, errTerminal):
			return err
		default:
			fmt.Fprintln(os.Stderr, script.AsError(err).Report())
		}
	}
}

var (
	errCanceled = errors.New("the input was canceled")
	errTerminal = errors.New("cannot read the terminal")
)

func (s *session) handle(source string) error {
	if name, argument, ok := splitCommand(source); ok {
		return s.command(name, argument)
	}
	if strings.TrimSpace(source) == "" {
		return nil
	}
	if s.current == s.lua && strings.HasPrefix(source, "=") { // Lua 5.1's prompt prints the value after a leading =
		source = source[1:]
	}
	return s.evaluate(s.current, "", source, s.timing)
}

// evaluate runs an entry. One with no name is the user's own, and gets a number, so
// that a later error in a function that it defines can show its line.
func (s *session) evaluate(l *language, name, source string, timed bool) error {
	if err := l.start(s.Script); err != nil {
		return err
	}
	typed := name == ""
	s.entries++
	if typed {
		name = fmt.Sprint("entry", s.entries)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	s.Running(ctx)
	started := time.Now()
	shown, err := l.vm.Show(ctx, script.Entry{Name: name, Source: source, Prompt: true})
	took := time.Since(started)
	if shown != "" {
		fmt.Println(shown)
	}
	if timed {
		fmt.Fprintln(os.Stderr, "took", took.Round(10*time.Microsecond))
	}
	if err == nil {
		l.entered = append(l.entered, source)
		return nil
	}
	return l.explain(script.AsError(err), name, source)
}

// explain fits an error to the prompt, where the entry is still on the screen.
func (l *language) explain(failure *script.Error, name, source string) error {
	switch failure.Code {
	case script.Canceled:
		fmt.Fprintln(os.Stderr) // the terminal has echoed ^C
		failure = &script.Error{Code: failure.Code, Message: "interrupted", Dropped: failure.Dropped, Cause: failure.Cause}
	case script.Runtime:
		failure.Message += l.suggestion(failure.Message, source)
	}
	if errors.Is(failure, script.ErrLost) {
		failure.Message += "; the engine had to be restarted, so its variables are gone"
		l.entered = nil
	}
	if len(failure.Stack) == 1 {
		failure.Stack = nil
	}
	if failure.File == name && !strings.Contains(source, "\n") && failure.Code != script.Syntax {
		failure.File, failure.Line, failure.Source = "", 0, ""
	}
	return failure
}
