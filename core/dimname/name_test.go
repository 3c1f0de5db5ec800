package dimname

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

// apply runs one operation of the vectors; a failure gives nil.
func apply(t *testing.T, op string, args []string) any {
	switch op {
	case "valid":
		return Rules{}.Valid(args[0])
	case "is_valid_identifier":
		return Rules{}.IsIdentifier(args[0])
	}
	var names [2]Name
	for i, arg := range args {
		var err error
		if names[i], err = (Rules{}).Parse(arg); err != nil {
			return nil
		}
	}
	a, b := names[0], names[1]
	switch op {
	case "parse":
		return map[string]any{"type": a.Kind().String(), "full": a.String(), "untagged": a.Untagged().String()}
	case "format":
		return a.Format()
	case "match":
		return Match(a, b)
	case "can_refer_to":
		return CanReferTo(a, b)
	case "unify":
		if name, ok := Unify(a, b); ok {
			return name.String()
		}
	default:
		t.Fatalf("unknown operation %q", op)
	}
	return nil
}

func TestNameVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/dimname.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct {
			Op   string
			Args []string
			Want any
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		if got := apply(t, c.Op, c.Args); !reflect.DeepEqual(got, c.Want) {
			t.Errorf("got %v for %s", got, line)
		}
	}
}

func TestDigitsHintAppearsOnlyWhereItHelps(t *testing.T) {
	for s, hint := range map[string]bool{"conv1": true, "C.in2": true, "1x": false, "a.1": false, "a1 b": false,
		"": false} {
		_, err := Rules{}.Parse(s)
		var e *fault.Error
		if !errors.As(err, &e) || e.Code != fault.Name || strings.Contains(e.Message, "`dims.allow_digits`") != hint {
			t.Errorf("%q: %v", s, err)
		}
	}
}

func TestComparingDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() {
		a, _ := Rules{}.Parse("C.in")
		b, _ := Rules{}.Parse("C.out")
		if !Match(a, b) || CanReferTo(a, b) {
			t.Error("C.in must match C.out without referring to it")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzParseName(f *testing.F) {
	for _, s := range []string{"*", "C.in", "conv1.a2", "1a", "a.b.c", "é", "a.", ""} {
		f.Add(s)
	}
	grammars := map[Rules]*regexp.Regexp{
		{}:                  regexp.MustCompile(`^(\*|[A-Za-z_]+(\.[A-Za-z_]+)?)$`),
		{AllowDigits: true}: regexp.MustCompile(`^(\*|[A-Za-z_]\w*(\.[A-Za-z_]\w*)?)$`),
	}
	f.Fuzz(func(t *testing.T, s string) {
		for rules, grammar := range grammars {
			name, err := rules.Parse(s)
			if (err == nil) != grammar.MatchString(s) || err == nil && name.String() != s {
				t.Errorf("%+v, %q: %v, %v", rules, s, name, err)
			}
		}
	})
}
