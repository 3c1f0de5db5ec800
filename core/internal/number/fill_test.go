package number

import (
	"bytes"
	"fmt"
	"math"
	"math/rand"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type dialect struct {
	separators string
	runs       bool
	decimal    byte
}

var dialects = []dialect{{" \t", true, '.'}, {" \t\n\v\f\r", true, ','}, {",", false, '.'}, {"\t", false, '.'},
	{";", false, ','}, {"|", false, '.'}}

var wholeNumber, code = regexp.MustCompile(`^[-+]?\d+$`), regexp.MustCompile(`^\d+[DdEe]\d+$`)

// plainlyAnID states the rule of StopAtIDs without the code under test.
func plainlyAnID(field []byte, value float64) bool {
	if code.Match(field) {
		_, overflow := strconv.ParseFloat(string(field), 64)
		return bytes.ContainsAny(field, "Dd") || bytes.IndexAny(field, "Ee") > 1 || overflow != nil
	}
	return wholeNumber.Match(field) && math.Abs(value) >= 1<<53
}

// fillPlainly cuts the fields first and reads them one by one. It gives the text that is left.
func fillPlainly[T Float](room int, d dialect, stopAtIDs bool, text []byte) (values []T, rest []byte) {
	for len(values) < room && len(text) > 0 {
		field, after := text, []byte(nil)
		if end := bytes.IndexAny(text, d.separators); end >= 0 {
			field, after = text[:end], text[end+1:]
		}
		if field = bytes.TrimLeft(field, " "); len(field) > 0 || !d.runs {
			pattern, n := Read(field, d.decimal, true, isNarrow[T]())
			value := fromPattern[T](pattern)
			if n == 0 || n < len(field) || stopAtIDs && plainlyAnID(field, float64(value)) {
				break
			}
			values = append(values, value)
		}
		text = after
	}
	return values, text
}

func checkFill[T Float](t *testing.T, dst []T, d dialect, stopAtIDs bool, text []byte, at, end int) {
	t.Helper()
	s := NewSyntax(d.separators, d.runs, d.decimal)
	s.StopAtIDs = stopAtIDs
	n, next := Fill(dst, &s, text, at, end)
	want, rest := fillPlainly[T](len(dst), d, stopAtIDs, text[at:end])
	same := func(a, b T) bool { return math.Float64bits(float64(a)) == math.Float64bits(float64(b)) }
	if left := text[min(next, end):end]; !slices.EqualFunc(dst[:n], want, same) || !bytes.Equal(left, rest) {
		t.Fatalf("%q in %+v as %T:\ngot  %v before %q\nwant %v before %q", text[at:end], d, dst, dst[:n], left, want, rest)
	}
}

var oddFields = strings.Split("|.|-|+|-.|5.|.5|-0|-0.0|0e999|1e|1e+|e5|.e5|1e5e5|1.2.3|1e1.5|--1|+-1|1-|1e--1|"+
	"nan|-inf|0x1p3|1d5|1E5|1e00005|9007199254740991|9007199254740992|9007199254740993|9007199254740993.0|"+
	"9007199254740993e0|16777217|16777217.0000001|1.00000005960464477|1e23|1.7976931348623158e308|"+
	"1.7976931348623159e308|2.2250738585072011e-308|4.9e-324|3.4028235677973366e38|1.17549428e-38|"+
	"7.0064923216240854e-46|9999999999999999999|18446744073709551616|0.0000000000000000000000000000001|1\x00|"+
	"\xb1|1:|1/| 1|1 |  -2.5", "|")

func randomField(random *rand.Rand) string {
	x := random.NormFloat64() * math.Pow10(random.Intn(12)-5)
	switch random.Intn(40) / 4 {
	case 0:
		return strconv.FormatFloat(x, 'f', random.Intn(24), 64)
	case 1:
		return strconv.FormatFloat(math.Float64frombits(random.Uint64()), 'e', random.Intn(21)-1, 64)
	case 2:
		return fmt.Sprintf("%+.17G", x)
	case 3:
		return strconv.FormatInt(int64(random.Uint64())>>random.Intn(64), 10)
	case 4: // near halfway between two narrow values
		low := math.Float32frombits(random.Uint32())
		return strconv.FormatFloat((float64(low)+float64(math.Nextafter32(low, 0)))/2, 'g', 14+random.Intn(6), 64)
	case 5: // near halfway between two wide values
		return fmt.Sprintf("%d.%d", 1<<52+random.Int63n(1<<52), 499+random.Intn(3))
	case 6:
		if random.Intn(3) == 0 {
			return oddFields[random.Intn(len(oddFields))]
		}
	}
	return fmt.Sprintf("%.5g", x)
}

func randomRun(random *rand.Rand, d dialect) (text []byte) {
	for range random.Intn(40) {
		text = append(text, strings.ReplaceAll(randomField(random), ".", string(d.decimal))...)
		text = append(text, d.separators[random.Intn(len(d.separators))])
	}
	if len(text) > 0 && random.Intn(4) == 0 {
		text[random.Intn(len(text))] = byte(random.Intn(256))
	}
	return text
}

func TestFillAgreesWithRead(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for i := range 30000 {
		d := dialects[i%len(dialects)]
		text := slices.Concat(randomRun(random, d), []byte(d.separators[:1]))
		at := len(text)
		text = append(text, randomRun(random, d)...)
		end := max(at, len(text)-random.Intn(3))
		text = append(text, randomRun(random, d)...)
		checkFill(t, make([]float64, random.Intn(60)), d, random.Intn(2) == 0, text, at, end)
		checkFill(t, make([]float32, random.Intn(60)), d, random.Intn(2) == 0, text, at, end)
	}
}

func FuzzFill(f *testing.F) {
	for i, field := range oddFields {
		f.Add([]byte(field), uint8(i))
	}
	f.Fuzz(func(t *testing.T, fields []byte, choice uint8) {
		d := dialects[int(choice)%len(dialects)]
		text := slices.Concat(bytes.Repeat([]byte("1e."), MarginBefore/3), fields,
			bytes.Repeat([]byte(d.separators[:1]), MarginAfter))
		checkFill(t, make([]float64, 20), d, choice > 127, text, MarginBefore, MarginBefore+len(fields))
		checkFill(t, make([]float32, 20), d, choice > 127, text, MarginBefore, MarginBefore+len(fields))
	})
}
