package main

import (
	"os"
	"strings"
	"testing"
)

func TestAWorkerKeepsTheUsersDescriptors(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink("/dev/stderr", "link"); err != nil {
		t.Fatal(err)
	}
	const source = `
		for _, path in ipairs{"/dev/stderr", "/dev/fd/2", "/proc/self/fd/2", "link", "/dev/fd/3", "/dev/fd/11"} do
			local file = assert(io.open(path, "a"))
			file:write(path, " ")
			file:close()
		end
		os.execute("printf 'program ' >>/dev/stderr; printf 'program ' >>/dev/fd/3; printf 'number ' >&3")
		io.write(io.open("/dev/fd/4"):read("*a"), io.popen("cat /dev/fd/4"):read("*a"))`
	writeFile(t, "input", "in ")
	for _, flags := range [][]string{nil, {"--timeout", "1m"}, {"--memory", "256MiB"}} {
		writeFile(t, "log", "")
		log, input := openToInherit(t, "log", os.O_WRONLY|os.O_APPEND), openToInherit(t, "input", os.O_RDONLY)
		var stdout, stderr strings.Builder
		cmd := command(t, append(flags, "-e", source)...)
		cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = &stdout, &stderr, []*os.File{log, input, 11 - 3: log}
		err := cmd.Run()
		logged, _ := os.ReadFile("log")
		got := strings.Join([]string{stdout.String(), stderr.String(), string(logged)}, "| ")
		const want = "in in | /dev/stderr /dev/fd/2 /proc/self/fd/2 link program | /dev/fd/3 /dev/fd/11 program number "
		if got != want {
			t.Errorf("%v: got %q, %v", flags, got, err)
		}
	}
}

func openToInherit(t *testing.T, path string, flags int) *os.File {
	file, err := os.OpenFile(path, flags, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestAScriptCannotOpenItsWorkersPipes(t *testing.T) {
	const source = `
		for number = 10, 13 do
			io.write(tostring(io.open("/dev/fd/" .. number, "w") or io.open("/dev/fd/" .. number)), " ")
		end`
	cmd := command(t, "--timeout", "1m", "-e", source)
	cmd.ExtraFiles = make([]*os.File, 16) // closes any that the test has inherited, so the pipes are 10 to 13
	if got, err := cmd.CombinedOutput(); string(got) != "nil nil nil nil " {
		t.Errorf("got %q, %v", got, err)
	}
}
