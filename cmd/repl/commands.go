package main

import (
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/sennit/sennit/core/fault"
)

// bundled is a command that one of the embedded scripts carries out.
type bundled struct {
	script, usage string
	flags         func(*pflag.FlagSet)
	// check refuses flags that do not go together.
	check func(flags *pflag.FlagSet) error
	// renamed maps an option in the modules' messages to the flag for it.
	renamed map[string]string
	// advice replaces that of the modules, where the command has another way to do the same.
	advice map[fault.Topic]string
	// yieldsToScript lets a file of the command's name run as a script, so that adding the command has not broken a
	// user's script of that name.
	yieldsToScript bool
}

func isCommand(word string) bool {
	command, found := commands[word]
	if found && command.yieldsToScript {
		info, err := os.Stat(word)
		return err != nil || info.IsDir()
	}
	return found
}

var commands = map[string]bundled{
	"inspect":       inspectCommand,
	"convert-array": convertArrayCommand,
	"convert": {
		script: "convert.lua",
		usage: "Usage: sennit convert [flags] [FILE...]\n\n" +
			"Re-encodes files, or standard input, to standard output. Compressed input is\n" +
			"unpacked. An output file is replaced only once all has gone well.",
		flags: func(flags *pflag.FlagSet) {
			flags.StringP("from", "f", "", "the input's `ENCODING` (default: its BOM, else UTF-8)")
			flags.StringP("to", "t", "", "the output's `ENCODING` (default: UTF-8)")
			flags.StringP("output", "o", "", "write to `FILE`")
			flags.BoolP("in-place", "i", false, "replace each file, keeping its compression")
			flags.Bool("force", false, "replace a file even if it seems not to be in --from")
			flags.Bool("bom", false, "begin the output with a byte order mark")
			flags.String("newline", "", "end lines with this `KIND`: lf, crlf or cr")
			flags.String("errors", "", "the `RULE` for bad input: strict (default) or replace")
			flags.Bool("check", false, "only report where files are bad")
			flags.BoolP("list", "l", false, "list the encodings and their other names")
		},
		check: func(flags *pflag.FlagSet) error {
			if list, _ := flags.GetBool("list"); list {
				// The list needs no input, so an empty one stands in for the file that would be asked for.
				return flags.Parse([]string{os.DevNull})
			}
			if flags.Changed("output") && flags.Changed("in-place") || flags.Changed("check") &&
				(flags.Changed("output") || flags.Changed("in-place")) {
				return usagef("give only one of --output, --in-place and --check")
			}
			if output, _ := flags.GetString("output"); readsOnlyStdin(flags.Args(), output) {
				return flags.Parse([]string{"--", output}) // by name, so that convert sees that the output is its input
			}
			if flags.Changed("output") || flags.Changed("in-place") || flags.Changed("check") {
				return nil
			}
			return refuseOwnOutput(flags.Args())
		},
		renamed: map[string]string{"encoding": "from"},
	},
	"check-dims": {
		script: "check_dims.lua",
		usage: `Usage: sennit check-dims [flags] FILE

Follows dimension names and sizes through a pipeline, and exits with 1 at the
first step that does not fit. FILE is JSON:

  {"inputs": {"x": {"names": ["N", "C"], "shape": [8, 3]}, "w": ["C", "D"]},
   "steps": [{"name": "y", "op": "matmul", "inputs": ["x", "w"]}]}

An input may take its shape from an array file beside FILE, as in
{"file": "model.safetensors", "entry": "fc.weight", "names": ["D", "C"]}.

An op and its fields: broadcast; matmul (exact); contract (dims); concat (dim);
refine (names); rename (map); align_to (order); transpose (dims);
reduce (dims, keep); flatten (dims, out); unflatten (dim, names, shape).`,
		flags: func(flags *pflag.FlagSet) { flags.Bool("json", false, "print one JSON object") },
		check: func(flags *pflag.FlagSet) error {
			if flags.NArg() > 1 {
				return usagef("give one pipeline file")
			}
			return nil
		},
		advice: map[fault.Topic]string{fault.AllowDigits: `; put "allow_digits": true in the file to accept such names`},
	},
	"stats": {
		script: "stats.js",
		usage: "Usage: sennit stats [flags] [FILE...]\n\n" +
			"Shows the layout of a table, and each numeric column's count, missing values,\n" +
			"mean, sample deviation, minimum and maximum. Flags override what is inferred.\n" +
			"A terminal also gets a histogram of each column. Warnings go to standard error.",
		flags: func(flags *pflag.FlagSet) {
			flags.Bool("json", false, "print one JSON object for each file")
			flags.StringSlice("by", nil, "group the rows by these `COLUMNS`: names, or numbers from 1 if there is no header")
			tableFlags(flags)
		},
		check: checkTableFlags,
	},
}

// tableFlags adds the flags that override what is inferred about a table.
func tableFlags(flags *pflag.FlagSet) {
	flags.StringSlice("text", nil, "more `COLUMNS` that are text, by name or by number from 1")
	flags.String("encoding", "", "the `ENCODING` (default: the BOM, else UTF-8)")
	flags.String("errors", "", "the `RULE` for bad bytes: strict (default) or replace")
	flags.String("sep", "", "the `TEXT` between cells; \" \" means runs of space, and \\t a tab")
	flags.String("decimal", "", "the decimal `MARK`: . or ,")
	flags.Bool("header", false, "there is a line of names; or --header=false")
	flags.Bool("label", false, "the first column is text; or --label=false")
	flags.IntSlice("label-columns", nil, "the `NUMBERS` of all the text columns, from 1; \"\" for none")
	numbers := flags.Lookup("label-columns")
	numbers.Value, numbers.DefValue = mayBeEmpty{numbers.Value}, ""
	flags.Bool("quote", false, "quotes enclose cells; or --quote=false, if they are ordinary characters")
	flags.Int("skip", 0, "drop `N` lines from the top")
	flags.Int("footer", 0, "drop `N` rows from the end; 0 keeps a row of totals")
	flags.String("comment", "", "the `TEXT` that begins a comment line")
	flags.StringSlice("missing", nil, "the `WORDS` that mean a missing value")
	flags.Int("max-line", 0, "the longest line, in `BYTES` (default: 256 MiB)")
}

// mayBeEmpty lets a list of numbers be given with none in it.
type mayBeEmpty struct{ pflag.Value }

func (v mayBeEmpty) Set(text string) error {
	if text == "" {
		return nil
	}
	return v.Value.Set(text)
}

func checkTableFlags(flags *pflag.FlagSet) error {
	numbers, err := flags.GetIntSlice("label-columns")
	if len(numbers) > 0 && slices.Min(numbers) < 1 {
		return usagef("--label-columns counts from 1")
	}
	return err
}

var inspectCommand = bundled{
	script: "inspect.lua",
	usage: "Usage: sennit inspect [flags] FILE\n\n" +
		"Lists the arrays in an npy, npz, safetensors or word2vec binary file, with their\n" +
		"types, names and sizes. Only the headers are read.",
	flags: func(flags *pflag.FlagSet) { flags.Bool("json", false, "print one JSON list") },
	check: func(flags *pflag.FlagSet) error {
		if flags.NArg() != 1 {
			return usagef("give one array file")
		}
		return nil
	},
	yieldsToScript: true,
}

var convertArrayCommand = bundled{
	script: "convert_array.lua",
	usage: "Usage: sennit convert-array [flags] IN OUT\n\n" +
		"Rewrites an array file, a table or a text file of embeddings in the format that\n" +
		"OUT ends in: .npy, .npz, .safetensors, .bin (word2vec), .vec or .csv. What that\n" +
		"format cannot keep is reported on standard error. The flags after --force are\n" +
		"for text, but --encoding and --errors also serve for the words of word2vec.",
	flags: func(flags *pflag.FlagSet) {
		flags.String("entry", "", "convert only the array of this `NAME`")
		flags.StringSlice("names", nil, "give the axes these `NAMES`, as in word,D")
		flags.Int("bits", 0, "read text as floats of `N` bits: 32 or 64 (default)")
		flags.Bool("force", false, "replace OUT if it exists")
		flags.Bool("raw", false, "leave the ' that keeps a label from running as a formula")
		tableFlags(flags)
	},
	check: func(flags *pflag.FlagSet) error {
		if flags.NArg() != 2 {
			return usagef("give two files, the input and the output")
		}
		return checkTableFlags(flags)
	},
	yieldsToScript: true,
}
