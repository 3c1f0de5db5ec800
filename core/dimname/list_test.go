package dimname

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decoded[T any](raw json.RawMessage) (value T) {
	if err := json.Unmarshal(raw, &value); err != nil {
		panic(err)
	}
	return value
}

// applyToLists turns a refusal to parse an argument into an error too.
func applyToLists(op string, args []json.RawMessage) (result List, err error) {
	defer func() {
		if refusal := recover(); refusal != nil {
			err = refusal.(error)
		}
	}()
	var rules Rules
	name := func(i int) Name { return must(rules.Parse(decoded[string](args[i]))) }
	list := func(i int) List { return must(rules.ParseList(decoded[[]string](args[i]))) }
	pattern := func(i int) Pattern { return must(rules.ParsePattern(decoded[[]string](args[i]))) }
	switch op {
	case "unify_from_right":
		return Broadcast(list(0), list(1))
	case "matmul":
		return Matmul(list(0), list(1), false)
	case "refine":
		return Refine(list(0), pattern(1))
	case "align_to":
		return AlignTo(list(0), pattern(1))
	case "reduce":
		return Reduce(list(0), list(1), decoded[bool](args[2]))
	case "flatten":
		return Flatten(list(0), list(1), name(2))
	case "unflatten":
		return Unflatten(list(0), name(1), list(2))
	case "transpose":
		return Transpose(list(0), name(1), name(2))
	case "rename":
		replacements := map[Name]Name{}
		for old, fresh := range decoded[map[string]string](args[1]) {
			replacements[must(rules.Parse(old))] = must(rules.Parse(fresh))
		}
		return Rename(list(0), replacements)
	}
	var lists []List
	for _, texts := range decoded[[][]string](args[0]) {
		lists = append(lists, must(rules.ParseList(texts)))
	}
	return Concat(lists...)
}

func TestPyTorchsAnswers(t *testing.T) {
	for line := range bytes.Lines(must(os.ReadFile("testdata/names.jsonl"))) {
		c := decoded[struct {
			Op    string
			Args  []json.RawMessage
			Want  []string
			Error bool
		}](line)
		if got, err := applyToLists(c.Op, c.Args); (err != nil) != c.Error || !slices.Equal(got.Strings(), c.Want) {
			t.Errorf("%s got %v, %v", line, got, err)
		}
	}
}

func listOf(text string) List { return must(Rules{}.ParseList(strings.Fields(text))) }

func TestLawsWithTags(t *testing.T) {
	pool := listOf("* * N H C C.in C.out H.a H.b")
	random := rand.New(rand.NewPCG(5, 6))
	pick := func() Name { return pool[random.IntN(len(pool))] }
	draw := func() List {
		for {
			list := make(List, random.IntN(5))
			for i := range list {
				list[i] = pick()
			}
			if Check(list) == nil {
				return list
			}
		}
	}
	succeeded := 0
	legal := func(result List, err error) {
		if err == nil {
			succeeded++
		}
		if err == nil && Check(result) != nil {
			t.Fatalf("%v is not legal", result)
		}
	}
	for range 10000 {
		a, b, x, y := draw(), draw(), pick(), pick()
		xy, xyOK := Unify(x, y)
		yx, yxOK := Unify(y, x)
		ab, abErr := Broadcast(a, b)
		ba, baErr := Broadcast(b, a)
		if xy != yx || xyOK != yxOK || !slices.Equal(ab, ba) || (abErr == nil) != (baErr == nil) {
			t.Fatalf("%v and %v, or %v and %v, do not commute", x, y, a, b)
		}
		rest := Pattern{b, true, random.IntN(len(b) + 1)}
		legal(ab, abErr)
		legal(Matmul(a, b, false))
		legal(Concat(a, b))
		legal(Refine(a, rest))
		legal(AlignTo(a, rest))
		legal(Rename(a, map[Name]Name{x: y}))
		legal(Transpose(a, x, y))
		legal(Reduce(a, b, false))
		legal(Flatten(a, b, x))
		legal(Unflatten(a, x, b))

		order := slices.DeleteFunc(slices.Clone(a), func(n Name) bool { return n == Name{} })
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		positions := must(Permutation(a, Pattern{order, len(order) < len(a), len(order)}))
		for i, name := range order {
			if a[positions[i]] != name || len(positions) != len(a) {
				t.Fatalf("%v does not turn %v into %v", positions, a, order)
			}
		}
	}
	if succeeded < 10000 {
		t.Errorf("only %d results were checked", succeeded)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("N C.in *", "... C")
	f.Fuzz(func(t *testing.T, names, order string) {
		list, listErr := Rules{}.ParseList(strings.Fields(names))
		pattern, patternErr := Rules{}.ParsePattern(strings.Fields(order))
		if listErr != nil || patternErr != nil {
			return
		}
		for _, operate := range []func(List, Pattern) (List, error){AlignTo, Refine} {
			if result, err := operate(list, pattern); err == nil && (Check(result) != nil || len(result) < len(list)) {
				t.Errorf("%v and %v give %v", list, pattern, result)
			}
		}
	})
}
