package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func TestInPlaceKeepsTheCompressionThatItFound(t *testing.T) {
	t.Chdir(t.TempDir())
	for suffix, magic := range map[string]string{".gz": "\x1f\x8b", ".zst": "\x28\xb5", ".xz": "\xfd7zXZ", ".txt": "é"} {
		for _, name := range []string{"data", "misnamed.gz"} {
			check(t, invocation{args: words("convert", "-t", "latin1", "-o", "k"+suffix), stdin: "é"})
			if err := os.Rename("k"+suffix, name); err != nil {
				t.Fatal(err)
			}
			args := words("convert", "-f", "latin1", "-i", name)
			if name == "data" {
				args = words("--memory", "256MiB", "-e", `files.convert("./data", "data", {from = "latin1"})`)
			}
			check(t, invocation{args: args}, invocation{args: words("convert", name), stdout: "é"})
			if data, _ := os.ReadFile(name); !strings.HasPrefix(string(data), magic) {
				t.Errorf("%s as %s became %q", suffix, name, data)
			}
		}
	}
}

func TestConvertRefusesWhatItWouldMangle(t *testing.T) {
	t.Chdir(t.TempDir())
	for cause, content := range map[string]string{
		"bzip2":                    "BZh9\x17rE8P\x90\x00\x00\x00\x00",
		"zip":                      "PK\x03\x04\xe9",
		"byte order mark of UTF-8": "\ufeffé",
	} {
		writeFile(t, "f", content)
		check(t, invocation{args: words("convert", "-i", "-f", "windows-1252", "f"), stderr: cause, status: 1})
		if data, _ := os.ReadFile("f"); string(data) != content {
			t.Errorf("%s: the file became %q", cause, data)
		}
	}
	check(t,
		invocation{args: words("convert", "-o", "o.zip"), stdin: "a", stderr: "zip cannot be written", status: 2},
		invocation{args: words("-p", `#files.glob("o.*")`), stdout: "0\n"},
		invocation{args: words("convert", "-o", "a.xz"), stdin: "a"},
		invocation{args: words("-e", `files.write("b.xz", files.read_bytes("a.xz")); files.write("b.zip", "PK\5\6")`)},
		invocation{args: words("convert", "b.xz"), stdout: "a"},
	)
}

func TestConvertListsEncodings(t *testing.T) {
	list, err := command(t, "convert", "-l").Output()
	for _, want := range []string{"ucs-2le", "cp737", "utf-8-sig", "the web's superset"} {
		if err != nil || !strings.Contains(string(list), want) {
			t.Errorf("no %q in %q, %v", want, list, err)
		}
	}
}

func TestJSONOutputIsSafeForATerminal(t *testing.T) {
	const name = "é\u009b\u202e\x7f\U000e0041"
	for subcommand, input := range map[string]string{
		"stats":      name + ",b\n1,2\n",
		"check-dims": `{"inputs": {"` + name + `": ["N"]}, "steps": []}`,
	} {
		cmd := command(t, subcommand, "--json")
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.Output()
		if err != nil || strings.ContainsAny(string(output), name[len("é"):]) {
			t.Errorf("%s: got %q, %v", subcommand, output, err)
		}
		var report struct{ Columns, Steps []struct{ Name string } }
		err = json.Unmarshal(output, &report)
		if named := append(report.Columns, report.Steps...); err != nil || len(named) == 0 || named[0].Name != name {
			t.Errorf("%s: got %q, %v", subcommand, output, err)
		}
	}
}
