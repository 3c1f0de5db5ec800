package main

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// bundledScripts holds the scripts of the commands that come with sennit. Each is an ordinary script on the public
// modules, which exports main(options) and returns an exit status.
//
//go:embed scripts
var bundledScripts embed.FS

func (o *options) runBundled(command bundled, args []string) error {
	flags := pflag.NewFlagSet(o.args[0], pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	command.flags(flags)
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		_, err = fmt.Printf("%s\n\n%s", command.usage, strings.ReplaceAll(flags.FlagUsagesWrapped(80), "[=true|false]",
			strings.Repeat(" ", len("[=true|false]"))))
		return err
	}
	if err == nil && runtime.GOOS == "windows" {
		err = expandFileArguments(flags)
	}
	if err == nil && command.check != nil {
		err = command.check(flags)
	}
	if err != nil {
		return usageError{err, flags.Name()}
	}
	if flags.NArg() == 0 && isTerminal(os.Stdin) {
		return usageError{errors.New("give a file, or pipe one in"), flags.Name()}
	}
	return command.explain(flags, o.callBundled(command, flags))
}

func (o *options) callBundled(command bundled, flags *pflag.FlagSet) error {
	scripts, err := fs.Sub(bundledScripts, "scripts")
	if err != nil {
		return err
	}
	source, err := fs.ReadFile(scripts, command.script)
	if err != nil {
		return err
	}
	engine := o.engineFor(command.script)
	c := o.config(nil, std.WatchReads(showProgress))
	c.Imports, c.Advice = scripts, command.wordings()
	c.Globals = map[string]any{"terminal": terminal{c.Stdout,
		func(message string) string { return command.withFlagNames(flags, message) }}}
	given := givenFlags(flags)
	if flags.Name() == "convert" {
		given["null_device"] = os.DevNull
	}
	return withVM(engine, c, func(ctx context.Context, vm *script.VM) error {
		if err := vm.Run(ctx, command.script, string(source)); err != nil {
			return err
		}
		status, err := script.Call[int](ctx, vm, "main", given)
		if status != statusOK {
			return &script.Error{Code: script.Exit, Status: status}
		}
		return err
	})
}

// givenFlags holds only the flags that were given, so the modules' defaults stand for the rest.
func givenFlags(flags *pflag.FlagSet) map[string]any {
	given := map[string]any{"files": flags.Args()}
	if flags.NArg() == 0 {
		given["files"] = []string{"-"}
	}
	flags.Visit(func(flag *pflag.Flag) {
		name := strings.ReplaceAll(flag.Name, "-", "_")
		switch text := flag.Value.String(); flag.Value.Type() {
		case "bool":
			given[name] = text == "true"
		case "int":
			given[name], _ = strconv.Atoi(text)
		case "intSlice":
			given[name], _ = flags.GetIntSlice(flag.Name)
		case "stringSlice":
			given[name] = flag.Value.(pflag.SliceValue).GetSlice()
		default:
			given[name] = text
		}
	})
	return given
}

// wordings returns the advice for the users of this command. It drops any about the options for which no command has
// a flag.
func (b bundled) wordings() map[fault.Topic]string {
	wordings := maps.Clone(advice)
	wordings[fault.Ragged], wordings[fault.Delimiter] = "", ""
	maps.Copy(wordings, b.advice)
	return wordings
}

// optionInMessage matches a name in back quotes, which is how a fault.Error marks the name of an option.
var optionInMessage = regexp.MustCompile("(?:the )?(?:option )?`(\\w+)`")

// withFlagNames spells each option that a message names as the command's flag for it.
func (b bundled) withFlagNames(flags *pflag.FlagSet, message string) string {
	return fault.Printable(optionInMessage.ReplaceAllStringFunc(message, func(mention string) string {
		name := bridge.SnakeCase(optionInMessage.FindStringSubmatch(mention)[1]) // a script may have respelled it
		if flag := flags.Lookup(cmp.Or(b.renamed[name], strings.ReplaceAll(name, "_", "-"))); flag != nil {
			return "--" + flag.Name
		}
		return mention
	}))
}

// explain removes the position and the call in the bundled script from an error, since the user did not write that
// script.
func (b bundled) explain(flags *pflag.FlagSet, err error) error {
	cause, ok := faultOf(err)
	if !ok {
		return err
	}
	cause = cause.Reworded(b.wordings())
	cause.Message = strings.TrimPrefix(cause.Message, cause.Call)
	message := b.withFlagNames(flags, cause.Error())
	if cause.Code == fault.Argument {
		return usageError{errors.New(message), flags.Name()}
	}
	return &script.Error{Code: cause.Code, Message: message, Cause: cause}
}

// faultOf finds the error of a module, or the table with a code and a message that the command raised itself.
func faultOf(err error) (*fault.Error, bool) {
	if cause, ok := errors.AsType[*fault.Error](err); ok {
		return cause, true
	}
	var raised struct{ Code, Message string }
	failure, ok := errors.AsType[*script.Error](err)
	if !ok || failure.Decode(&raised) != nil || raised.Code == "" {
		return nil, false
	}
	return fault.New(fault.Code(raised.Code), "%s", raised.Message), true
}
