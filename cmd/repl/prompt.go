package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/sennit/sennit/runtime/script"
)

// prompt reads entries from the terminal and prints their values, until the input ends.
func (o *options) prompt() (err error) {
	engine, c := o.engineFor(""), o.config(nil)
	c.ModuleGlobals = true
	vm, err := script.New(engine, c)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := vm.Close(); closeErr != nil {
			err = closeErr
		}
	}()
	input := bufio.NewReader(os.Stdin)
	for source := ""; ; {
		if source == "" {
			fmt.Fprint(os.Stderr, engine.Name(), "> ")
		} else {
			fmt.Fprint(os.Stderr, "... ")
		}
		line, err := input.ReadString('\n')
		if err != nil {
			fmt.Fprintln(os.Stderr)
			return nil
		}
		source += line
		err = interruptibly(func(ctx context.Context) error {
			shown, err := vm.Show(ctx, script.Entry{Name: "repl", Source: source, Prompt: true})
			if shown != "" {
				fmt.Println(shown)
			}
			return err
		})
		switch {
		case errors.Is(err, script.ErrIncomplete):
			continue
		case err != nil && script.AsError(err).Code == script.Exit:
			return err
		case err != nil:
			fmt.Fprintln(os.Stderr, script.AsError(err).Report())
		}
		source = ""
	}
}
