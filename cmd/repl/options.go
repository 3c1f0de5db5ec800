package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/sennit/sennit/internal/js/realm"
)

const usage = `Sennit runs Lua and JavaScript with fast modules for text, numbers and files.

  sennit [flags] FILE [ARG...]    run a script; its ending gives the language
  sennit [flags] -e CODE          run code; or with -p EXPR, print a value
  sennit [flags]                  start a prompt, or run piped input
  sennit convert [FILE...]        re-encode text
  sennit stats [FILE...]          summarize the columns of a table
  sennit inspect FILE             list the arrays in a file
  sennit convert-array IN OUT     rewrite arrays in another format
  sennit check-dims FILE          check that a pipeline's dimensions line up
  sennit help [NAME]              describe a module or function
  sennit types DIR                write type stubs for editors

      --js               use JavaScript, not Lua, where no file ending decides
      --timeout 2s       stop the script after this long
      --memory 256MiB    stop the script if it needs more memory
      --sandbox DIR      grant the files under DIR, and nothing else
      --allow-host HOST  under --sandbox, let http reach HOST; may be repeated
      --profile FILE     write where the time went, for go tool pprof
      --version, --help  or -v, which prints Lua's version and runs any script

Exit status: 0, 1 for a script error, 2 for wrong usage, 3 for a limit,
130 for an interrupt, 141 if the reader of the output has gone.
`

type options struct {
	js, help, version, interactive bool
	// runsScript is set for a user's file or code, as against the prompt or a bundled command.
	runsScript bool
	// asNode is set when a script has started the command as process.execPath.
	asNode bool
	// banner is -v, which as in lua prints the version before any script.
	banner bool
	// code is set by -e and -p, and print by -p.
	code    *string
	print   bool
	timeout time.Duration
	memory  int64
	sandbox *os.Root
	// allowedHosts has each --allow-host.
	allowedHosts []string
	// profile is the file that --profile names.
	profile string
	args    []string
	// input is what the modules read as "-".
	input io.Reader
}

func parseOptions(args []string) (*options, error) {
	o := options{input: os.Stdin}
	flags := pflag.NewFlagSet("sennit", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetInterspersed(false) // what follows the script's name is the script's
	flags.BoolVar(&o.js, "js", false, "")
	flags.BoolVarP(&o.help, "help", "h", false, "")
	flags.BoolVar(&o.version, "version", false, "")
	flags.BoolVarP(&o.banner, "v", "v", false, "")
	flags.DurationVar(&o.timeout, "timeout", 0, "")
	evaluated := flags.StringArrayP("eval", "e", nil, "")
	printed := flags.StringArrayP("print", "p", nil, "")
	flags.Func("memory", "", o.setMemory)
	flags.StringArrayVar(&o.allowedHosts, "allow-host", nil, "")
	flags.Func("profile", "", o.setProfile)
	flags.Func("sandbox", "", func(dir string) (err error) {
		o.sandbox, err = os.OpenRoot(dir)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return nil, usageError{error: err}
	}
	o.asNode = realm.IsExecPath(os.Args[0])
	o.js = o.js || o.asNode
	switch code := append(*evaluated, *printed...); len(code) {
	case 0:
	case 1:
		o.code, o.print = &code[0], len(*printed) > 0
	default:
		return nil, usagef("give -e or -p only once")
	}
	o.args = flags.Args()
	return &o, cmp.Or(o.checkProfile(), o.checkAllowedHosts())
}

// namesCommand reports whether the first argument is one of sennit's own commands, and so no script of the user's runs.
func (o *options) namesCommand() bool {
	return o.code == nil && len(o.args) > 0 && (o.args[0] == "help" || o.args[0] == "types" || isCommand(o.args[0]))
}

func (o *options) setMemory(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < 4<<20 || bytes > 1<<50 {
		return errors.New("give a size of at least 4MiB, such as 256MiB or 2GB")
	}
	o.memory = int64(bytes)
	return nil
}
