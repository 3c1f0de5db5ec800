package node_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

var (
	firstSeed = flag.Int("seed", 1, "the first seed of the random fs calls")
	seedCount = flag.Int("seeds", 36, "how many seeds of random fs calls to try")
)

// fsStep is one line of testdata/random_fs/main.js.
type fsStep struct{ call, outcome, tree, endedBy, skippedBy string }

// beside describes a step for a failure's message: its outcome, and the entries that the other step's tree lacks.
func (s fsStep) beside(other fsStep) string {
	common := strings.Fields(other.tree)
	own := slices.DeleteFunc(strings.Fields(s.tree), func(entry string) bool { return slices.Contains(common, entry) })
	return fmt.Sprint(s.outcome, " ", own, " ", s.endedBy)
}

// TestRandomFileCallsAgreeWithNode compares each call's outcome and the tree after it. testdata/random_fs/rules.js names
// the exceptions. For a longer search, run it with -seeds 5000, also as a user who is not root.
func TestRandomFileCallsAgreeWithNode(t *testing.T) {
	needNode(t)
	count := *seedCount
	if testing.Short() {
		count /= 6
	}
	inWorker := worker.Engine(engine, worker.Limits{})
	t.Run("in-process", func(t *testing.T) { compareSeeds(t, engine, "all", *firstSeed, count) })
	t.Run("worker", func(t *testing.T) { compareSeeds(t, inWorker, "all", *firstSeed+count, count/6) })
	t.Run("confined", func(t *testing.T) {
		for i := range count / 6 {
			compareSeeds(t, []script.Engine{engine, inWorker}[i%2], "confined", *firstSeed+i, 1)
		}
	})
}

func compareSeeds(t *testing.T, e script.Engine, reach string, first, count int) {
	program, _ := filepath.Abs("testdata/random_fs/main.js")
	args := func(runtime string) []string {
		return []string{program, strconv.Itoa(first), strconv.Itoa(count), runtime, reach}
	}
	theirs, ours := unlockedTempDir(t), unlockedTempDir(t)
	reference := exec.Command("node", args("node")...)
	reference.Dir, reference.Stderr = theirs, t.Output()
	printed, err := reference.Output()
	succeed(t, err)
	want, got := parseSteps(t, string(printed)), parseSteps(t, runRandomCalls(t, e, ours, args("sennit")))

	tally := map[string]int{}
	for seed := first; seed < first+count; seed++ {
		top := ""
		if reach == "all" {
			top = fmt.Sprintf("/%d/padding/padding/top", seed)
		}
		if compareSteps(t, seed, reach == "confined", got[seed], want[seed], tally) {
			if got, want := describeTree(t, ours+top), describeTree(t, theirs+top); !maps.Equal(got, want) {
				t.Errorf("seed %d ends with\n%v\nwant\n%v", seed, got, want)
			}
		}
	}
	if count > 1 {
		t.Log(tally)
	}
}

func runRandomCalls(t *testing.T, e script.Engine, dir string, args []string) string {
	var printed strings.Builder
	config := script.Config{Args: args, Stdout: &printed, Stderr: t.Output(), Timeout: -1}
	config.Imports = os.DirFS(filepath.Dir(args[0]))
	start := fmt.Sprintf("process.chdir(%q); ", dir)
	config.Modules = std.Modules(std.AllFiles())
	if slices.Contains(args, "confined") {
		root, err := os.OpenRoot(dir)
		succeed(t, err)
		defer func() { succeed(t, root.Close()) }()
		config.Modules, start = std.Modules(std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root)), ""
	}
	vm, err := script.New(e, config)
	succeed(t, err)
	succeed(t, vm.Run(t.Context(), "start.js", start+`require("./main.js")`), vm.Close())
	return printed.String()
}

func parseSteps(t *testing.T, printed string) map[int][]fsStep {
	steps := map[int][]fsStep{}
	for line := range strings.Lines(printed) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		seed, err := strconv.Atoi(fields[0])
		if err != nil || len(fields) != 6 {
			t.Fatalf("the program printed %q", line)
		}
		steps[seed] = append(steps[seed], fsStep{fields[1], fields[2], fields[3], fields[4], fields[5]})
	}
	return steps
}

var makesLink = regexp.MustCompile(`^\w+ (symlink|link|rename|cp) `)

// compareSteps reports whether the two runs of a seed are alike to their end.
func compareSteps(t *testing.T, seed int, confined bool, got, want []fsStep, tally map[string]int) bool {
	if len(want) == 0 {
		t.Fatalf("Node made no call for seed %d", seed)
	}
	for i, theirs := range want {
		if i == len(got) {
			t.Errorf("seed %d ended before %s", seed, theirs.call)
			return false
		}
		ours := got[i]
		tally[cmp.Or(theirs.endedBy, theirs.skippedBy, strings.Fields(theirs.outcome)[0])]++
		switch {
		case ours == theirs && theirs.endedBy == "":
			continue
		case confined && makesLink.MatchString(theirs.call) && ours.outcome == "fails EACCES" &&
			strings.HasPrefix(theirs.outcome, "fails") && ours.tree == theirs.tree:
			continue // a link that would lead out is refused before the system can find another fault
		case strings.Contains(theirs.endedBy, "leads out") && ours.endedBy == "" && ours.outcome == "fails EACCES":
		case strings.Contains(theirs.endedBy, "removes a target") && ours.endedBy == "":
		case strings.Contains(theirs.endedBy+ours.endedBy, "beside a failure") && ours.outcome == theirs.outcome:
		default:
			t.Errorf("seed %d: %s\n  in %s\n got %s\nwant %s", seed, theirs.call, want[max(i-1, 0)].tree,
				ours.beside(theirs), theirs.beside(ours))
		}
		return false
	}
	return true
}

// describeTree does not rely on the fs that is being tested, as the program's own snapshots do.
func describeTree(t *testing.T, top string) map[string]string {
	tree, firstNames := map[string]string{}, map[uint64]string{}
	succeed(t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name, inode := strings.TrimPrefix(path, top), info.Sys().(*syscall.Stat_t).Ino
		firstNames[inode] = cmp.Or(firstNames[inode], name)
		content, _ := os.Readlink(path)
		if content == "" {
			err = os.Chmod(path, 0o700)
			data, _ := os.ReadFile(path) // a folder has none
			content = string(data)
		}
		tree[name] = fmt.Sprintf("%v %q %s", info.Mode(), strings.ReplaceAll(content, top, "TOP"), firstNames[inode])
		return err
	}))
	return tree
}

// unlockedTempDir can be removed even if folders in it are left read-only.
func unlockedTempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	succeed(t, err)
	t.Cleanup(func() {
		succeed(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				return os.Chmod(path, 0o700)
			}
			return err
		}))
	})
	return dir
}
