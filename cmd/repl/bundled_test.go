package main

import (
	"bufio"
	"os"
	"strings"
	"testing"
)

func TestConvert(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "wide.txt", "\xff\xfe\xe9\x00\r\x00\n\x00")
	writeFile(t, "legacy.txt", "ok\nit\x92s\n")
	writeFile(t, "out.txt", "old")
	check(t,
		invocation{args: words("convert", "wide.txt"), stdout: "é\r\n"},
		invocation{args: words("convert", "--newline=lf", "-t", "utf-16", "wide.txt", "wide.txt"),
			stdout: "\xff\xfe\xe9\x00\n\x00\xe9\x00\n\x00"},
		invocation{args: words("convert", "-f", "cp1252", "--bom"), stdin: "\x80", stdout: "\ufeff€"},
		invocation{args: words("convert", "--errors", "replace", "legacy.txt"), stdout: "ok\nit\ufffds\n"},
		invocation{args: words("convert", "wide.txt", "legacy.txt", "-o", "out.txt"),
			stderr: "legacy.txt: line 2, column 3, offset 5", status: 1},
		invocation{args: words("convert", "legacy.txt", "-o", "out.txt"), stderr: "--from", status: 1},
		invocation{args: words("convert", "out.txt"), stdout: "old"},
		invocation{args: words("convert", "--check", "wide.txt", "out.txt")},
		invocation{args: words("convert", "-i", "wide.txt", "none.txt"), stderr: "none.txt", status: 1},
		invocation{args: words("-p", `files.read_bytes("wide.txt")`), stdout: "é\r\n\n"},
		invocation{args: words("convert", "-t", "utf-61", "wide.txt"), stderr: "--to", status: 2},
		invocation{args: words("convert", "-i", "-o", "x", "wide.txt"), stderr: "only one", status: 2},
	)
	report, err := command(t, "convert", "--check", "legacy.txt", "wide.txt", "legacy.txt").Output()
	if err == nil || strings.Count(string(report), "legacy.txt: line 2") != 2 {
		t.Errorf("got %q, %v", report, err)
	}
}

func TestStats(t *testing.T) {
	const table = "name;größe\x1b;世界\na;1,5;2\nb;2,5;\n"
	check(t,
		invocation{args: words("stats"), stdin: table, stdout: `-: 2 rows
separator: semicolon; decimal: comma; header: yes; text columns: name

column     count  missing  mean       std  min  max
größe\x1b      2        0     2  0.707107  1.5  2.5
世界           1        1     2         -    2    2
`},
		invocation{args: words("stats", "--json", "--header=false"), stdin: "1\n",
			stdout: `{"path":"-","rows":1,"layout":{"sep":" ","decimal":".","header":false,` +
				`"names":[],"labelNames":[],"labelColumns":[],"width":1,"count":null,"comment":"#","skipped":[],` +
				`"units":[],"doubts":[]},` +
				`"columns":[{"name":"1","count":1,"missing":0,"mean":1,"std":null,"min":1,"max":1}]}` + "\n"},
		invocation{args: words("stats"), stdin: "a;1,234\nb;2,345\n", stderr: "--decimal", status: 1},
		invocation{args: words("stats"), stdin: "1,2,3\n4,5,6\n7,8\n", stderr: "mend the line\n", status: 1},
		invocation{args: words("stats", "--sep", `\t`), stdin: "x,z\ty\n", stdout: `-: 0 rows
separator: tab; decimal: point; header: yes

column  count  missing  mean  std  min  max
x,z         0        0     -    -    -    -
y           0        0     -    -    -    -
`},
		invocation{args: words("stats", "none.csv"), stderr: "none.csv", status: 1},
	)
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	for _, args := range [][]string{
		words("-e", "while true do pcall(print, 1) end"),
		words("--js", "-e", "for (;;) console.log(1)"),
		words("convert"),
		words("--memory", "64MiB", "-e", "while true do pcall(print, 1) end"),
		words("--sandbox", ".", "-e", "while true do pcall(print, 1) end"),
	} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		var stderr strings.Builder
		cmd := command(t, args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(strings.Repeat("1\n", 1<<20)), writer, &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		line, _ := bufio.NewReader(reader).ReadString('\n')
		_, _ = reader.Close(), writer.Close()
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != statusClosedPipe || line != "1\n" || stderr.Len() > 0 {
			t.Errorf("%q: read %q, then %v and %q", args, line, err, stderr.String())
		}
	}
}
