package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
)

// expandFileArguments does what the shells of Windows leave to each program. No file there can
// have "*" or "?" in its name, so an argument that has one is always a pattern.
func expandFileArguments(flags *pflag.FlagSet) error {
	expanded := []string{"--"}
	for _, arg := range flags.Args() {
		volume := filepath.VolumeName(arg) // the volume may be \\?\C:
		if !strings.ContainsAny(arg[len(volume):], "*?") {
			expanded = append(expanded, arg)
			continue
		}
		paths, err := files.Access{All: true}.Glob(context.Background(), volume+globPattern(arg[len(volume):]))
		if err != nil {
			return err
		}
		if len(paths) == 0 {
			return fmt.Errorf("no file matches %s", fault.Quote(arg))
		}
		for _, path := range paths {
			expanded = append(expanded, filepath.FromSlash(path))
		}
	}
	return flags.Parse(expanded)
}

// globPattern rewrites a pattern of Windows, in which case does not matter and brackets are ordinary.
func globPattern(wildcards string) string {
	var pattern strings.Builder
	for part := range strings.SplitAfterSeq(filepath.ToSlash(wildcards), "/") {
		isMatched := strings.ContainsAny(part, "*?[")
		for _, r := range part {
			lower, upper := unicode.ToLower(r), unicode.ToUpper(r)
			if r == '[' || isMatched && lower != upper {
				pattern.WriteString(string([]rune{'[', r, lower, upper, ']'}))
			} else {
				pattern.WriteRune(r)
			}
		}
	}
	return pattern.String()
}
