//go:build unix

package pathname

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestPathsAgreeWithNode(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not installed")
	}
	random := rand.New(rand.NewPCG(1, 2))
	pairs := make([][2]string, 3000)
	for i := range 2 * len(pairs) {
		for range random.IntN(6) {
			pairs[i/2][i%2] += []string{"/", "/", ".", "..", "a", "b.c", "é"}[random.IntN(7)]
		}
	}
	given, _ := json.Marshal(pairs)
	node := exec.Command("node", "-p", `const p = path.posix; JSON.stringify(JSON.parse(fs.readFileSync(0)).map(([a, b]) =>
		[p.join(a, b), p.dirname(a), p.basename(a), p.extname(a), p.resolve("/w/x", a, b), p.relative(p.resolve("/w/x", a), p.resolve("/w/x", b))]))`)
	node.Stdin = strings.NewReader(string(given))
	printed, err := node.Output()
	var want [][]string
	if err != nil || json.Unmarshal(printed, &want) != nil {
		t.Fatal(err)
	}
	resolve := func(parts ...string) string {
		resolved, _ := Resolve(parts, func() (string, error) { return "/w/x", nil })
		return resolved
	}
	for i, pair := range pairs {
		a, b := pair[0], pair[1]
		got := []string{Join(pair[:]), Dirname(a), Basename(a), Ext(a), resolve(a, b), Relative(resolve(a), resolve(b))}
		if !slices.Equal(got, want[i]) {
			t.Fatalf("%q: got %q, want %q", pair, got, want[i])
		}
	}
}
