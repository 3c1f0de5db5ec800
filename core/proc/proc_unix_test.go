//go:build unix

package proc

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func shell(line string) []string { return []string{"sh", "-c", line} }

func TestWordsInputAndStatusArriveAsTheyAre(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	got, err := Grant{All: true}.Run(t.Context(), Command{
		Words: append(shell(`cat; printf '%s|' "$1" "$A" "$PWD"; echo oops >&2; exit 3`), "sh", `$HOME; "x"`),
		Dir:   dir, Env: map[string]string{"A": "b"}, Input: []byte("in|"),
	})
	if want := `in|$HOME; "x"|b|` + dir + "|"; err != nil || string(got.Stdout) != want ||
		string(got.Stderr) != "oops\n" || got.Status != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err = (Grant{All: true}).Run(t.Context(), Command{Words: shell("kill -9 $$")}); got.Status != 137 ||
		got.Signal != 9 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyWhatIsGrantedRuns(t *testing.T) {
	t.Setenv("SECRET", "x")
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "env"), []byte("#!/bin/sh\necho planted"), 0o700); err != nil {
		t.Fatal(err)
	}
	grant := Grant{Names: []string{"env", "./env", "no-such-program", "yes"}}
	for _, c := range []struct {
		Command
		want fault.Code
	}{
		{Command{Words: shell("true")}, fault.Denied},
		{Command{Words: []string{"/usr/bin/env"}}, fault.Denied},
		{Command{Words: []string{"env"}, Env: map[string]string{"PATH": dir}}, fault.Denied},
		{Command{Words: []string{"env"}, Env: map[string]string{"LD_PRELOAD": "x"}}, fault.Denied},
		{Command{Words: []string{"env"}, Env: map[string]string{"A=LD_PRELOAD": "x"}}, fault.Argument},
		{Command{Words: []string{"env"}, Inherit: [3]bool{true}}, fault.Denied},
		{Command{Words: []string{"env"}, Dir: dir + "/none"}, fault.IO},
		{Command{Words: []string{"./env"}, Dir: dir}, fault.IO},
		{Command{Words: []string{"yes"}, MaxOutput: 1000}, fault.Limit},
		{Command{}, fault.Argument},
	} {
		_, err := grant.Run(t.Context(), c.Command)
		if known, ok := errors.AsType[*fault.Error](err); !ok || known.Code != c.want {
			t.Errorf("%+v: want %s, got %v", c.Command, c.want, err)
		}
	}
	if _, err := grant.Run(t.Context(), Command{Words: []string{"no-such-program"}}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	got, err := grant.Run(t.Context(), Command{Words: []string{"env"}, Dir: dir})
	if printed := string(got.Stdout); err != nil || strings.Contains(printed, "SECRET") ||
		!strings.Contains(printed, "PATH=") {
		t.Errorf("got %q, %v", printed, err)
	}
}

func TestTheEndOfTheContextEndsTheChildrenToo(t *testing.T) {
	for _, line := range []string{"sleep 1000 >pipe & wait", "sleep 1000 >pipe &"} {
		dir := t.TempDir()
		if err := syscall.Mkfifo(dir+"/pipe", 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		childEnded := make(chan error)
		go func() {
			pipe, err := os.Open(dir + "/pipe") // it opens once the child has started, and ends when the child does
			if cancel(); err == nil {
				_, err = io.ReadAll(pipe)
				err = errors.Join(err, pipe.Close())
			}
			childEnded <- err
		}()
		if _, err := (Grant{Names: []string{"sh"}}).Run(ctx, Command{Words: shell(line), Dir: dir}); !errors.Is(err,
			context.Canceled) {
			t.Errorf("%s: got %v", line, err)
		}
		if err := <-childEnded; err != nil {
			t.Error(err)
		}
	}
}
