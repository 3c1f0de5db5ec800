package regexps

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// goja knows neither the flag d nor v. It is given a pattern without them, which begins with a note of those flags.
// The note is a group that is repeated no times, so regexp2 compiles it to nothing, and every copy of the RegExp has it.
// A literal's note also holds its source, in hexadecimal, until RestoreLiteral puts that back.
const (
	noteStart = "(?:__sennit-"
	noteEnd   = "){0}"
)

// flagOrder is the order in which a RegExp lists its flags.
const flagOrder = "dgimsuvy"

// HasAddedFlag reports whether flags has one that goja lacks.
func HasAddedFlag(flags string) bool { return strings.ContainsAny(flags, "dv") }

// withoutAddedFlags returns the flags that goja is given.
func withoutAddedFlags(flags string) (string, error) {
	for i, flag := range flags {
		if !strings.ContainsRune(flagOrder, flag) || strings.ContainsRune(flags[:i], flag) ||
			flag == 'v' && strings.Contains(flags, "u") {
			return "", fmt.Errorf("Invalid flags supplied to RegExp constructor '%s'", flags) //nolint:staticcheck // V8's words
		}
	}
	return strings.Replace(strings.Replace(flags, "d", "", 1), "v", "u", 1), nil
}

func note(flags, source string) string {
	return noteStart + flags + "-" + hex.EncodeToString([]byte(source)) + noteEnd
}

// hasNoted reports whether a pattern was written with the flag d, or v.
func hasNoted(compiled *private.Pattern, flag string) bool {
	rest, found := strings.CutPrefix(compiled.Src, noteStart)
	if !found {
		return false
	}
	flags, _, _ := strings.Cut(rest, "-")
	return strings.Contains(flags, flag)
}

// flagsOf returns the flags with which a pattern was written.
func flagsOf(p *private.Pattern) string {
	sets, flags := hasNoted(p, "v"), make([]byte, 0, len(flagOrder))
	for i, set := range [len(flagOrder)]bool{
		hasNoted(p, "d"), p.Global, p.IgnoreCase, p.Multiline, p.DotAll, p.Unicode && !sets, sets, p.Sticky,
	} {
		if set {
			flags = append(flags, flagOrder[i])
		}
	}
	return string(flags)
}

// MayHaveAddedFlag is a quick test that is true of every script that has a literal with the flag d or v.
func MayHaveAddedFlag(script string) bool {
	for piece := range strings.SplitSeq(script, "/") {
		if HasAddedFlag(piece[:len(piece)-len(strings.TrimLeft(piece, flagOrder))]) {
			return true
		}
	}
	return false
}

// LowerLiteral rewrites a literal with the flag d or v as one that goja compiles. The error is a TooLarge, or else has
// the message of a SyntaxError.
func LowerLiteral(source, flags string) (pattern, stockFlags string, err error) {
	if stockFlags, err = withoutAddedFlags(flags); err != nil {
		return "", "", err
	}
	if strings.Contains(flags, "v") {
		pattern, err = translate([]rune(source), flags)
		return note(flags, source) + pattern, stockFlags, err
	}
	// The pattern is checked without the note, which would show in the message, and could take a stray quantifier.
	var invalid *goja.CompilerSyntaxError
	if _, err := goja.Compile("", "(/"+source+"/"+stockFlags+")", false); errors.As(err, &invalid) {
		return "", "", errors.New(invalid.Message)
	}
	return note(flags, source) + source, stockFlags, nil
}

// RestoreLiteral takes an instruction and its name. If it makes a RegExp from a literal that LowerLiteral wrote, it
// gets back the source as the script has it.
func RestoreLiteral(name string, instruction private.Instruction) {
	if name != "newRegexp" {
		return
	}
	compiled, source := private.LiteralOf(instruction)
	if rest, found := strings.CutPrefix(compiled.Src, noteStart); found {
		rest, _, _ = strings.Cut(rest, noteEnd)
		_, digits, _ := strings.Cut(rest, "-")
		written, _ := hex.DecodeString(digits)
		var text goja.StringBuilder
		text.WriteUTF8String(string(written))
		*source = text.String()
	}
}
