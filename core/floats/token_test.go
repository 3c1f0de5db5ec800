package floats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func readFile(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func corpus(t testing.TB, name string) []byte {
	root := os.Getenv("SENNIT_CORPUS")
	if root == "" {
		t.Skip("set SENNIT_CORPUS to the corpus folder to run this")
	}
	return readFile(t, filepath.Join(root, "numbers", name))
}

// checkPrefix compares both widths with bit patterns given in hex.
func checkPrefix(t *testing.T, s, want32, want64 string, length int) {
	t.Helper()
	narrow, n32 := Prefix32([]byte(s))
	wide, n64 := Prefix64([]byte(s))
	got := fmt.Sprintf("%08x %016x", math.Float32bits(narrow), math.Float64bits(wide))
	if want := want32 + " " + want64; !strings.EqualFold(got, want) || n32 != length || n64 != length {
		t.Fatalf("%.900q: got %s in %d and %d bytes, want %s in %d", s, got, n32, n64, want, length)
	}
}

func TestVectors(t *testing.T) {
	for line := range bytes.Lines(readFile(t, "testdata/floats.jsonl")) {
		var c struct {
			Args []string
			Want struct {
				F32, F64 string
				Consumed int
			}
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		checkPrefix(t, c.Args[0], c.Want.F32, c.Want.F64, c.Want.Consumed)
	}
}

func TestCorpus(t *testing.T) {
	for _, name := range []string{"more-test-cases.txt", "tencent-rapidjson.txt", "freetype-2-7.txt"} {
		for line := range strings.Lines(string(corpus(t, name))) {
			f := strings.Fields(line)
			checkPrefix(t, f[3], f[1], f[2], len(f[3]))
		}
	}
	for s := range strings.FieldsSeq(string(corpus(t, "canada.txt"))) {
		checkAgainstFractions(t, s)
	}
}

// plainNumber leaves out exponents that would make exact fractions slow.
var plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?$|` +
	`^[+-]?0x[0-9a-f]+\.?[0-9a-f]*p[+-]?\d{1,4}$`)

func checkAgainstFractions(t *testing.T, s string) {
	t.Helper()
	exact, ok := new(big.Rat).SetString(strings.TrimLeft(s, "+-"))
	if !ok {
		t.Fatalf("%q is not a fraction", s)
	}
	narrow, _ := exact.Float32()
	wide, _ := exact.Float64()
	if s[0] == '-' {
		narrow, wide = -narrow, -wide
	}
	checkPrefix(t, s+" 1234567", fmt.Sprintf("%08x", math.Float32bits(narrow)),
		fmt.Sprintf("%016x", math.Float64bits(wide)), len(s))
}

func TestRandomNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 40000 {
		digits := fmt.Sprint(r.Uint64()) + fmt.Sprint(r.Uint64())
		digits = digits[:1+r.IntN(24)]
		point := r.IntN(len(digits) + 1)
		span := []int{3, 50, 350}[r.IntN(3)]
		checkAgainstFractions(t, fmt.Sprintf("%s%s.%se%d", "-"[:r.IntN(2)], digits[:point], digits[point:],
			r.IntN(2*span)-span))
		checkAgainstFractions(t, fmt.Sprintf("0x%x.%xp%d", r.Uint64()>>r.IntN(64), r.Uint64()<<r.IntN(64),
			r.IntN(7*span)-4*span))
	}
}

func TestNearHalfway(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		wide := math.Float64frombits(r.Uint64N(math.Float64bits(math.MaxFloat64)) >> (r.IntN(4) / 3 * r.IntN(64)))
		narrow := math.Float32frombits(r.Uint32N(math.Float32bits(math.MaxFloat32)) >> (r.IntN(4) / 3 * r.IntN(32)))
		for _, pair := range [][2]float64{
			{wide, math.Nextafter(wide, math.MaxFloat64)},
			{float64(narrow), float64(math.Nextafter32(narrow, math.MaxFloat32))},
		} {
			middle := new(big.Float).SetPrec(60).Add(big.NewFloat(pair[0]), big.NewFloat(pair[1]))
			middle.SetMantExp(middle, -1)
			for _, digits := range []int{16, 18, 25, 900} {
				checkAgainstFractions(t, middle.Text('e', digits))
			}
			checkAgainstFractions(t, strings.Replace(middle.Text('e', 900), "e", "1e", 1))
		}
	}
}

func TestMillionsOfDigits(t *testing.T) {
	zeros := strings.Repeat("0", 2_000_000)
	for _, s := range []string{"1" + zeros + "e-2000000", "." + zeros + "1e2000001", "0x1" + zeros + "p-8000000", "1e" +
		zeros} {
		checkPrefix(t, s, "3f800000", "3ff0000000000000", len(s))
	}
}

func TestToken(t *testing.T) {
	for _, c := range []struct {
		s       string
		decimal byte
		want    float64
		n       int
	}{
		{"2.5D+02 x", '.', 250, 7}, {"2,5d-1;3", ',', 0.25, 6}, {"2.5", ',', 2, 1}, {"0x1,8", ',', 1.5, 5},
		{"1d", '.', 1, 1}, {" 1", '.', 0, 0}, {"-", '.', 0, 0}, {",", ',', 0, 0}, {"", '.', 0, 0},
		{"0,50000000000000000000000", ',', 0.5, 25},
	} {
		wide, n64 := Token64([]byte(c.s), c.decimal)
		narrow, n32 := Token32([]byte(c.s), c.decimal)
		if wide != c.want || float64(narrow) != c.want || n64 != c.n || n32 != c.n {
			t.Errorf("%q: %v in %d, %v in %d", c.s, wide, n64, narrow, n32)
		}
	}
}

func TestTokenDoesNotAllocate(t *testing.T) {
	for _, s := range []string{"-0.12345", "43.420273000000009", "9007199254740993", "0x1.8p3", "nan(12)", "1e999"} {
		token := []byte(s)
		if n := testing.AllocsPerRun(10, func() { Token64(token, '.'); Token32(token, '.') }); n != 0 {
			t.Errorf("%s: %v allocations", s, n)
		}
	}
}

func FuzzPrefix(f *testing.F) {
	for _, s := range []string{"-1.5e-7x", "0x1.8p3", " nan(0x1)", "9007199254740993", "1,5;2", "4.9e-324"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		value, n := Prefix64([]byte(s))
		if again, m := Prefix64([]byte(s[:n])); m != n || math.Float64bits(again) != math.Float64bits(value) {
			t.Fatalf("%q: the bytes used read differently alone", s)
		}
		if plainNumber.MatchString(s) {
			checkAgainstFractions(t, s)
		}
		for _, o := range []Options{{}, {Bits: 32, Sep: ";", Decimal: ','}} {
			if v, err := Parse([]byte(s), o); err == nil {
				checkReadsBack(t, v)
			}
		}
	})
}

func benchmarkTokens(b *testing.B, text []byte) {
	count := len(bytes.Fields(text))
	for _, bits := range []int{64, 32} {
		b.Run(fmt.Sprint(bits), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Parse(text, Options{Bits: bits}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/number")
		})
	}
}

func BenchmarkCanada(b *testing.B) { benchmarkTokens(b, corpus(b, "canada.txt")) }

func BenchmarkShort(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 6))
	var text []byte
	for range 100000 {
		text = fmt.Appendf(text, "%.5g ", r.NormFloat64()*0.4)
	}
	benchmarkTokens(b, text)
}
