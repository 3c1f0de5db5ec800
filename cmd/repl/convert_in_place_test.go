package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/utf"
)

func holds(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("%s holds %.60q, %v; want %.60q", name, got, err, want)
	}
}

func encodedAs(t *testing.T, text, name string) string {
	t.Helper()
	encoding, err := utf.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := utf.Convert(nil, []byte(text), utf.UTF8, encoding)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestInPlaceLeavesUTF8AndConvertsTheRest(t *testing.T) {
	t.Chdir(t.TempDir())
	ascii := strings.Repeat("plain\n", 100_000)
	before := map[string]string{
		"a-good": "café", "b-old": "caf\xe9", "c-late": ascii + "é", "d-plain": "cafe", "e-empty": "",
		"f-old-late": "\xc3\xa9" + ascii + "\xe9", "g-gap": "”" + ascii, "h-marked": "\ufeffé", "i-wide": "c\x00\xe9\x00",
	}
	args := words("convert", "-i", "-f", "windows-1252")
	for name, content := range before {
		writeFile(t, name, content)
		args = append(args, name)
	}
	run := command(t, args...)
	output, _ := run.CombinedOutput()
	after := map[string]string{"b-old": "café", "f-old-late": "Ã©" + ascii + "é", "d-plain": "cafe", "e-empty": ""}
	for name, content := range before {
		want, converted := after[name]
		if !converted {
			want = content
		}
		holds(t, name, want)
		if strings.Contains(string(output), name) == converted {
			t.Errorf("%s is named wrongly, or not at all, in %s", name, output)
		}
	}
	if run.ProcessState.ExitCode() != 1 || strings.Count(string(output), "UTF-8 already") != 3 {
		t.Errorf("status %d: %s", run.ProcessState.ExitCode(), output)
	}
	check(t,
		invocation{args: words("convert", "-i", "-f", "windows-1252", "a-good"), stderr: "set --force", status: 1},
		invocation{args: words("convert", "-f", "windows-1252", "a-good"), stdout: "cafÃ©"},
		invocation{args: words("convert", "-i", "-f", "windows-1252", "--force", "a-good")})
	holds(t, "a-good", "cafÃ©")
}

func TestInPlaceTwiceChangesNothingMore(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ text, from, to string }{
		{"café\n", "latin1", "utf-8"}, {"привет\n", "koi8-r", "utf-8"}, {"日本語\n", "shift_jis", "utf-8"},
		{"中文\n", "gbk", "utf-8"}, {"日本語\n", "iso-2022-jp", "utf-8"}, {"plain\n", "ibm037", "utf-8"},
		{"plain\n", "utf-16le", "utf-8"}, {"привет", "utf-16be", "utf-8"}, {"café!\n", "utf-16", "utf-8"},
		{"plain text!\n", "utf-32le", "utf-8"}, {"café\n", "latin1", "utf-16le"}, {"café\n", "latin1", "utf-16"},
		{"plain\n", "utf-8", "utf-16be"}, {"plain\n", "utf-8", "utf-32le"}, {"plain\n", "utf-16le", "utf-16be"},
		{"中文文本没有任何空格或者字母\n", "gbk", "utf-16le"}, {"café\n", "utf-8", "latin1"}, {"日本語\n", "utf-8", "shift_jis"},
		{"日本語\n", "utf-8", "iso-2022-jp"}, {"café!\n", "utf-16le", "latin1"}, {"日本語\n", "euc-jp", "shift_jis"},
	} {
		for _, rule := range []string{"strict", "replace"} {
			if testing.Short() && rule == "strict" {
				continue
			}
			name := c.from + " to " + c.to + ", " + rule
			writeFile(t, name, encodedAs(t, c.text, c.from))
			args := words("convert", "-i", "-f", c.from, "-t", c.to, "--errors", rule, name)
			check(t, invocation{args: args}, invocation{args: args, stderr: name, status: 1})
			holds(t, name, encodedAs(t, c.text, c.to))
		}
	}
}

func TestInPlaceStillConvertsWhatItShould(t *testing.T) {
	t.Chdir(t.TempDir())
	var everyByte []byte
	for b := range 256 {
		everyByte = append(everyByte, byte(b))
	}
	latin1, _ := utf.Lookup("latin1")
	everyCharacter, _ := utf.Convert(nil, everyByte, latin1, utf.UTF8)
	for _, c := range []struct{ before, flags, after string }{
		{"a\r\n", "-f latin1 --newline lf", "a\n"},
		{"a~", "-f shift_jis -t utf-16be", "\x00a\x00~"},
		{"é\r\n", "-f utf-8 --newline lf", "é\n"},
		{"é€\xff", "-t latin1 --errors replace", "\xe9??"},
		{"caf\xe9", "--errors replace", "caf\ufffd"},
		{"caf\xe9", "-t ascii --errors replace", "caf?"},
		{"one\x00two\x00three\x00\xe9\x00", "-f latin1", "one\x00two\x00three\x00é\x00"},
		{"\xff\xfea\x00", "-t utf-16be", "\x00a"},
		{"a\x00\r\x00\n\x00", "-f utf-16 --newline lf", "a\n"},
		{"\x60O}Y\n\x00", "-f utf-16le", "你好\n"},
		{string(everyByte), "-f latin1", string(everyCharacter)},
	} {
		writeFile(t, "f", c.before)
		check(t, invocation{args: slices.Concat(words("convert", "-i", "f"), strings.Fields(c.flags))})
		holds(t, "f", c.after)
	}
}

func TestOwnSourceIsKnownByIdentity(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "f", "café")
	writeFile(t, "old", "\xe9")
	if err := os.Symlink("f", "link"); err != nil {
		t.Skip(err)
	}
	check(t, invocation{args: words("convert", "-o", "f.gz", "f")})
	for _, args := range [][]string{
		{"convert", "-f", "latin1", "-o", "link", "./f"},
		{"convert", "-f", "latin1", "-o", "f", "old", "link"},
		{"convert", "-f", "latin1", "-t", "utf-16", "-i", "f.gz"},
		{"-e", `files.convert("link", "f", {from = "latin1", errors = "replace"})`},
		{"--memory", "256MiB", "-e", `files.convert("link", "f", {from = "latin1"})`},
	} {
		check(t, invocation{args: args, stderr: "UTF-8 already", status: 1})
	}
	input, err := os.Open("f")
	if err != nil {
		t.Fatal(err)
	}
	redirected := command(t, "convert", "-f", "latin1", "-o", "f")
	redirected.Stdin = input
	if output, _ := redirected.CombinedOutput(); !strings.Contains(string(output), "UTF-8 already") {
		t.Errorf("from standard input: %s", output)
	}
	if err := input.Close(); err != nil {
		t.Error(err)
	}
	holds(t, "f", "café")
	check(t, invocation{args: words("convert", "f.gz"), stdout: "café"})

	// A file that is named twice is converted once.
	writeFile(t, "f", encodedAs(t, "привет", "cp1251"))
	check(t, invocation{args: words("convert", "-i", "-f", "cp1251", "-t", "koi8-r", "f", "link", "./f")})
	holds(t, "f", encodedAs(t, "привет", "koi8-r"))
}
