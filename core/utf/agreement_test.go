package utf

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

var update = flag.Bool("update", false, "rewrite the differences in testdata")

// A tool converts lines, and leaves out what it cannot convert.
type tool struct {
	name    string
	command func(from, to string) *exec.Cmd
	// names has the tool's encodings for one of ours, where the name is not the same. For a superset there are
	// several, and the first that has an answer counts.
	names map[string]string
}

func TestEncodingsAgreeWithIconv(t *testing.T) {
	t.Parallel()
	// CI sets SENNIT_PYTHON, so there another iconv, or none, cannot turn the comparison off.
	version, _ := exec.Command("iconv", "--version").Output()
	if !bytes.Contains(version, []byte("GLIBC 2.36")) && os.Getenv("SENNIT_PYTHON") == "" {
		t.Skip("the differences are those from the iconv of glibc 2.36; set SENNIT_PYTHON to compare with any")
	}
	compareWith(t, tool{"iconv",
		func(from, to string) *exec.Cmd { return exec.Command("iconv", "-c", "-f", from, "-t", to) },
		map[string]string{
			"shift_jis": "shift_jis cp932", "euc-kr": "euc-kr cp949", "windows-949": "cp949", "big5": "big5 big5-hkscs",
			"x-mac-cyrillic": "mac-cyrillic", "ibm737": "cp737", "hz-gb-2312": "", "ibm720": "",
		}})
}

func TestEncodingsAgreeWithPython(t *testing.T) {
	t.Parallel()
	python := os.Getenv("SENNIT_PYTHON")
	if python == "" {
		t.Skip("set SENNIT_PYTHON to a Python")
	}
	// HZ cannot find its state again after a bad code, so its lines are read one by one.
	const program = `import sys
source, target = sys.argv[1:]
def line(data):
    try: return data.decode(source)
    except UnicodeError: return ""
data = sys.stdin.buffer.read()
text = "\n".join(map(line, data.split(b"\n"))) if source == "hz-gb-2312" else data.decode(source, "ignore")
sys.stdout.buffer.write(text.encode(target, "ignore"))`
	compareWith(t, tool{"python",
		func(from, to string) *exec.Cmd { return exec.Command(python, "-I", "-S", "-c", program, from, to) },
		map[string]string{
			"shift_jis": "shift_jis cp932", "windows-31j": "cp932", "euc-kr": "euc-kr cp949", "windows-949": "cp949",
			"big5": "big5 cp950 big5hkscs", "x-mac-cyrillic": "mac-cyrillic", "windows-874": "cp874", "ibm720": "cp720",
			"ibm737": "cp737", "ibm1047": "",
		}})
}

// compareWith holds the differences to those in testdata, and the manual to naming each encoding that has some.
func compareWith(t *testing.T, other tool) {
	if testing.Short() {
		t.Skip("it takes every character through every encoding")
	}
	manual, err := os.ReadFile("../../docs/encodings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, listed, _ := strings.Cut(string(manual), "## Differences")
	var report strings.Builder
	for i, set := range charsets {
		names, renamed := other.names[set.name]
		if !renamed {
			names = set.name
		}
		// Neither tool has the forms of the web, which the tests of TextDecoder hold.
		if names == "" || slices.Contains(strings.Fields("cp51932 cp50221 cp21866 gb18030-web big5-web"), set.name) {
			continue
		}
		enc, found := firstLegacy+Encoding(i), differences{}
		found.inWriting(t, other, enc, strings.Fields(names))
		found.inReading(t, other, enc, strings.Fields(names))
		for _, kind := range slices.Sorted(maps.Keys(found)) {
			all := found[kind]
			fmt.Fprintf(&report, "%s %s (%d): %s", enc, kind, len(all), strings.Join(all[:min(len(all), 6)], " "))
			if len(all) > 6 {
				fmt.Fprintf(&report, " ... CRC %08x", crc32.ChecksumIEEE([]byte(strings.Join(all, " "))))
			}
			report.WriteString("\n")
		}
		if len(found) > 0 && !strings.Contains(listed, "`"+set.name+"`") {
			t.Errorf("the manual does not say that %s differs from %s", enc, other.name)
		}
	}
	path := "testdata/differences_from_" + other.name + ".txt"
	if *update {
		if err := os.WriteFile(path, []byte(report.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(path); report.String() != string(want) {
		t.Errorf("the differences are not those of %s; mend them, or the manual and then use -update:\n%s", path, &report)
	}
}

// differences lists characters or codes by how we differ from a tool.
type differences map[string][]string

func (d differences) add(verb, key string, ours, theirs []byte) {
	switch {
	case len(ours) == 0:
		verb = "refuses to " + verb
	case len(theirs) == 0:
		verb = "alone can " + verb
	default:
		if verb == "read" {
			key = fmt.Sprintf("%s=%+q/%+q", key, ours, theirs)
		} else {
			key = fmt.Sprintf("%s=%X/%X", key, ours, theirs)
		}
		verb = "has another way to " + verb
	}
	d[verb] = append(d[verb], key)
}

// convert gives the tool's result for each of count lines, without the padding that ends it.
func (o tool) convert(t *testing.T, from, to string, input, lineEnd []byte, count int) [][]byte {
	command := o.command(from, to)
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output() // iconv fails if it has left something out
	lines := bytes.Split(output, lineEnd)
	if len(lines) != count+1 {
		t.Fatalf("%s from %s to %s gave %d lines for %d: %v", o.name, from, to, len(lines)-1, count, err)
	}
	return lines
}

// everyCharacter has a line for each character but the line end. They are in the same order in the list.
var everyCharacter = sync.OnceValues(func() (list []rune, text []byte) {
	for r := range rune(utf8.MaxRune + 1) {
		if utf8.ValidRune(r) && r != '\n' {
			list, text = append(list, r), append(utf8.AppendRune(text, r), '\n')
		}
	}
	return list, text
})

func (d differences) inWriting(t *testing.T, other tool, enc Encoding, names []string) {
	characters, text := everyCharacter()
	lineEnd, _ := Convert(nil, []byte("\n"), UTF8, enc)
	var answers [][][]byte
	for _, name := range names {
		answers = append(answers, other.convert(t, "utf-8", name, text, lineEnd, len(characters)))
	}
	e := newEncoder(enc)
	var ours []byte
	for i, r := range characters {
		ours, _ = e.put(ours[:0], r)
		ours = e.finish(ours)
		if theirs := firstAnswer(answers, i); !bytes.Equal(ours, theirs) {
			d.add("write", fmt.Sprintf("%U", r), ours, theirs)
		}
	}
}

func firstAnswer(answers [][][]byte, i int) []byte {
	for _, lines := range answers {
		if len(lines[i]) > 0 {
			return lines[i]
		}
	}
	return nil
}

// everyCode lists the sequences of bytes that could be one character, shorter ones first.
func everyCode(enc Encoding) (codes []string) {
	add := func(prefix, suffix string, ranges ...[2]int) {
		all := []string{prefix}
		for _, span := range ranges {
			var longer []string
			for _, start := range all {
				for b := span[0]; b <= span[1]; b++ {
					longer = append(longer, start+string([]byte{byte(b)}))
				}
			}
			all = longer
		}
		for _, code := range all {
			codes = append(codes, code+suffix)
		}
	}
	anyByte, high, graphic, digit := [2]int{0, 255}, [2]int{128, 255}, [2]int{33, 126}, [2]int{'0', '9'}
	add("", "", anyByte)
	switch name := enc.String(); {
	case name == "iso-2022-jp":
		add("\x1b(J", "\x1b(B", graphic)
		add("\x1b$B", "\x1b(B", graphic, graphic)
	case name == "hz-gb-2312":
		add("~{", "~}", [2]int{33, 125}, graphic)
	case enc.charset().table == nil:
		add("", "", high, anyByte)
		switch name {
		case "euc-jp":
			add("\x8f", "", high, high)
		case "gb18030":
			add("", "", [2]int{0x81, 0xFE}, digit, [2]int{0x81, 0xFE}, digit)
		}
	}
	lineEnd, _ := Convert(nil, []byte("\n"), UTF8, enc)
	return slices.DeleteFunc(codes, func(code string) bool {
		return strings.Contains(code, string(lineEnd)) || enc.Stateful() && (code == "\x1b" || code == "~")
	})
}

func (d differences) inReading(t *testing.T, other tool, enc Encoding, names []string) {
	codes := everyCode(enc)
	// A tool may skip some bytes after a bad one, so padding shields the line end.
	padding, _ := Convert(nil, []byte("\n"), UTF8, enc)
	switch {
	case enc.charset().iso2022:
		padding = []byte("\x1b(B\x1b(B\n")
	case enc.codeTable() != nil:
		padding = []byte("   \n")
	}
	input := []byte(strings.Join(codes, string(padding)) + string(padding))
	var answers [][][]byte
	for _, name := range names {
		lines := other.convert(t, name, "utf-8", input, []byte("\n"), len(codes))
		keepWholeCharacters(enc, codes, lines)
		answers = append(answers, lines)
	}
	var ours []byte
	reader := newDecoder(enc)
	for i, code := range codes {
		ours = ours[:0]
		if enc.Stateful() {
			if text, err := Convert(ours, []byte(code), enc, UTF8); err == nil {
				ours = text
			}
		} else if r, mark, size := reader.next([]byte(code), true); r >= 0 && size == len(code) {
			if ours = utf8.AppendRune(ours, r); mark != 0 {
				ours = utf8.AppendRune(ours, mark)
			}
		}
		if theirs := firstAnswer(answers, i); !bytes.Equal(ours, theirs) {
			d.add("read", fmt.Sprintf("%X", code), ours, theirs)
		}
	}
}

// keepWholeCharacters empties each line that a tool has not read as one character: its first byte is one by itself,
// or the tool has skipped a bad start and read the rest.
func keepWholeCharacters(enc Encoding, codes []string, lines [][]byte) {
	if enc.charset().table != nil {
		return
	}
	short := map[string]string{}
	for i, code := range codes {
		text := string(bytes.TrimRight(lines[i], " "))
		if code == " " {
			text = string(lines[i][:min(1, len(lines[i]))])
		}
		if len(code) <= 2 {
			short[code] = text
		}
		switch {
		case len(code) == 1 || enc.Stateful():
		case len(code) == 4:
			if strings.ContainsAny(text, "0123456789") {
				text = ""
			}
		case short[code[:1]] != "", text == short[code[1:]], text == short[code[len(code)-1:]]:
			text = ""
		}
		lines[i] = []byte(text)
	}
}
