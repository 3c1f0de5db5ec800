package main

import "github.com/spf13/pflag"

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
