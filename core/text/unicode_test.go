package text

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/sennit/sennit/core/fault"
)

func TestUnicodeRefusesBadTextWithItsOffset(t *testing.T) {
	const bad = "é\xff"
	_, normalize := Normalize(bad, norm.NFC)
	_, fold := Fold(bad)
	_, upper := Upper(bad)
	_, lower := Lower(bad)
	_, graphemes := Graphemes(bad)
	_, width := Width(bad)
	for i, err := range []error{normalize, fold, upper, lower, graphemes, width} {
		if e, ok := errors.AsType[*fault.Error](err); !ok || e.Code != fault.Encoding || e.Offset != 2 {
			t.Errorf("function %d gives %v", i, err)
		}
	}
}

// Python may know a later Unicode, so only what has not changed since Go's is compared.
func TestUnicodeAgreesWithPython(t *testing.T) {
	python := os.Getenv("SENNIT_PYTHON")
	if python == "" || testing.Short() {
		t.Skip("set SENNIT_PYTHON to a Python, and leave out -short")
	}
	const changedSince = "\u019b\u0264\ua7d3\ua7d5\u0295\U0001171e" // they gained a capital, or another category
	var texts []string
	var special []rune
	for r := range rune(0x30000) {
		if unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cc, unicode.Cf) &&
			!strings.ContainsRune(changedSince, r) && !unicode.Is(unicode.Unified_Ideograph, r) {
			texts = append(texts, strings.ReplaceAll("_ _Σ Α_Σ ΑΣ_ ΑΣ_Α", "_", string(r)))
			if !norm.NFKC.PropertiesString(string(r)).BoundaryAfter() && (r < 0xAC00 || r > 0xD7A3) {
				special = append(special, r)
			}
		}
	}
	random := rand.New(rand.NewPCG(6, 2))
	for range 30_000 {
		var text []rune
		for near := random.IntN(len(special)); random.IntN(6) > 0; {
			r := special[(near+random.IntN(1<<random.IntN(14)))%len(special)]
			text = append(text, slices.Repeat([]rune{r}, 1+random.IntN(40)*random.IntN(12)/11)...)
		}
		texts = append(texts, string(text))
	}
	command := exec.Command(python, "-c", `import json, sys, unicodedata
sys.stdout.write(json.dumps([[s.casefold(), s.upper(), s.lower()] +
    [unicodedata.normalize(f, s) for f in ("NFC", "NFD", "NFKC", "NFKD")] for s in json.load(sys.stdin.buffer)]))`)
	input, _ := json.Marshal(texts)
	command.Stdin = strings.NewReader(string(input))
	output, err := command.Output()
	var answers [][]string
	if err := errors.Join(err, json.Unmarshal(output, &answers)); err != nil || len(answers) != len(texts) {
		t.Fatal(len(answers), err)
	}
	functions := []func(string) (string, error){Fold, Upper, Lower}
	for _, form := range []norm.Form{norm.NFC, norm.NFD, norm.NFKC, norm.NFKD} {
		functions = append(functions, func(s string) (string, error) { return Normalize(s, form) })
	}
	for i, s := range texts {
		for j, function := range functions {
			if got, err := function(s); got != answers[i][j] {
				t.Fatalf("function %d of %+q gives %+q, %v; want %+q", j, s, got, err, answers[i][j])
			}
		}
	}
}
