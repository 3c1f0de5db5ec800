package node

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

// decimal is an exact number, 0.digits × 10^point. The digits neither begin nor end with 0, so zero has none.
type decimal struct {
	digits                    string
	point                     int
	negative, infinite, isNaN bool
}

// decimalOfFloat gives the shortest form that reads back the same, which is what ICU rounds. So 1.005 is a tie.
func decimalOfFloat(value float64) decimal {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return decimal{negative: value < 0, infinite: !math.IsNaN(value), isNaN: math.IsNaN(value)}
	}
	return parseDecimal(strconv.FormatFloat(value, 'e', -1, 64))
}

// parseDecimal reads a valid decimal literal.
func parseDecimal(text string) decimal {
	d := decimal{negative: text[0] == '-'}
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		d.point, _ = strconv.Atoi(text[at+1:])
		text = text[:at]
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "+-"), ".")
	return d.withDigits(whole+fraction, d.point+len(whole))
}

func (d decimal) withDigits(digits string, point int) decimal {
	significant := strings.TrimLeft(digits, "0")
	d.digits, d.point = strings.TrimRight(significant, "0"), point-len(digits)+len(significant)
	if d.digits == "" {
		d.point = 1
	}
	return d
}

// decimalOf follows https://tc39.es/ecma402/#sec-tointlmathematicalvalue, for a primitive value.
func decimalOf(value goja.Value) decimal {
	if goja.IsBigInt(value) {
		return parseDecimal(value.String())
	}
	number := value.ToNumber().ToFloat()
	if !goja.IsString(value) || number == 0 || math.IsNaN(number) || math.IsInf(number, 0) {
		return decimalOfFloat(number)
	}
	text := strings.TrimFunc(value.String(), func(r rune) bool { return r <= ' ' || r > '~' })
	if strings.ContainsAny(text, "xXoObB") {
		whole, _ := new(big.Int).SetString(text, 0)
		text = whole.String()
	}
	return parseDecimal(text)
}

func (d decimal) isFinite() bool { return !d.infinite && !d.isNaN }
func (d decimal) isZero() bool   { return d.digits == "" && d.isFinite() }

// magnitude is the power of ten of the first digit, and 0 for zero.
func (d decimal) magnitude() int { return d.point - 1 }

func (d decimal) scaled(power int) decimal {
	if d.digits != "" {
		d.point += power
	}
	return d
}

// span gives the digits from the power high-1 down to the power low.
func (d decimal) span(high, low int) string {
	from, to := d.point-high, d.point-low
	inside := d.digits[min(max(from, 0), len(d.digits)):min(max(to, 0), len(d.digits))]
	before := min(max(-from, 0), to-from)
	return strings.Repeat("0", before) + inside + strings.Repeat("0", to-from-before-len(inside))
}

// rounded gives a multiple of increment × 10^power. See https://tc39.es/ecma402/#sec-applyunsignedroundingmode.
func (d decimal) rounded(power, increment int, mode string) decimal {
	kept := d.point - power
	if d.digits == "" || kept >= len(d.digits) && increment == 1 {
		return d
	}
	// Twice any increment divides 10^5, so the last five digits and what follows them decide.
	const width = 5
	head := "0" + d.span(max(d.point, power+width), power+width)
	tail, _ := strconv.Atoi(d.span(power+width, power))
	tenths, isCut := tail%increment*10+int(d.span(power, power-1)[0]-'0'), len(d.digits) > kept+1
	if tenths == 0 && !isCut {
		return d
	}
	tail -= tail % increment
	direction, toNearest := strings.CutPrefix(mode, "half")
	up := tenths >= increment*5
	if !toNearest || tenths == increment*5 && !isCut {
		up = roundsAway(direction, d.negative, tail/increment%2 == 1)
	}
	if up {
		tail += increment
	}
	if tail == 1e5 {
		start := strings.TrimRight(head, "9")
		head = start[:len(start)-1] + string(start[len(start)-1]+1) + strings.Repeat("0", len(head)-len(start))
	}
	return d.withDigits(head+strconv.Itoa(1e5 + tail)[1:], len(head)+width+power)
}

func roundsAway(direction string, negative, isOdd bool) bool {
	switch direction {
	case "ceil", "Ceil":
		return !negative
	case "floor", "Floor":
		return negative
	case "Even":
		return isOdd
	}
	return direction == "expand" || direction == "Expand"
}

// digitOptions says how many digits to show. A maxSignificant of 0 means that only the fraction's digits count, and a
// maxFraction of -1 that only the significant ones do.
type digitOptions struct {
	minInteger, minFraction, maxFraction, minSignificant, maxSignificant, increment int
	priority, mode, trailingZeros                                                   string
}

// readDigits follows https://tc39.es/ecma402/#sec-setnfdigitoptions, with the limits of Node 20.
func (o intlOptions) readDigits(minFraction, maxFraction int, compact bool) digitOptions {
	d := digitOptions{
		minInteger:     o.integer("minimumIntegerDigits", 1, 21, 1),
		minFraction:    o.integer("minimumFractionDigits", 0, 20, -1),
		maxFraction:    o.integer("maximumFractionDigits", 0, 20, -1),
		minSignificant: o.integer("minimumSignificantDigits", 1, 21, 0),
		increment:      o.integer("roundingIncrement", 1, 5000, 1),
	}
	d.maxSignificant = o.integer("maximumSignificantDigits", max(d.minSignificant, 1), 21, 0)
	d.priority = o.choice("roundingPriority", "auto", "auto", "morePrecision", "lessPrecision")
	d.trailingZeros = o.choice("trailingZeroDisplay", "auto", "auto", "stripIfInteger")
	d.mode = o.choice("roundingMode", "halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor",
		"halfExpand", "halfTrunc", "halfEven")
	if d.increment != 1 {
		maxFraction = minFraction
	}
	hasSignificant, hasFraction := d.minSignificant+d.maxSignificant > 0, d.minFraction >= 0 || d.maxFraction >= 0
	if hasSignificant || d.priority != "auto" {
		d.minSignificant, d.maxSignificant = max(d.minSignificant, 1), cmp.Or(d.maxSignificant, 21)
	}
	switch {
	case d.priority == "auto" && hasSignificant:
		d.minFraction, d.maxFraction = 0, -1
	case d.priority == "auto" && compact && !hasFraction:
		d.minFraction, d.maxFraction, d.minSignificant, d.maxSignificant, d.priority = 0, 0, 1, 2, "morePrecision"
	case d.maxFraction < 0:
		if d.minFraction < 0 {
			d.minFraction = minFraction
		}
		d.maxFraction = max(maxFraction, d.minFraction)
	case d.minFraction < 0:
		d.minFraction = min(minFraction, d.maxFraction)
	case d.minFraction > d.maxFraction:
		panic(o.newError("RangeError", "maximumFractionDigits value is out of range."))
	}
	o.checkIncrement(d)
	return d
}

func (o intlOptions) checkIncrement(d digitOptions) {
	switch {
	case d.increment == 1:
	case !slices.Contains([]int{2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000}, d.increment):
		panic(o.newError("RangeError", "roundingIncrement value is out of range."))
	case d.maxSignificant > 0:
		panic(o.VM.NewTypeError("RoundingType is not fractionDigits"))
	case d.minFraction != d.maxFraction:
		panic(o.newError("RangeError", "maximumFractionDigits not equal to minimumFractionDigits"))
	}
}

// shownNumber is a number as it is shown: with at least minPlaces after the point, and then perhaps a power of ten.
type shownNumber struct {
	decimal
	minPlaces, exponent int
}

func (n shownNumber) places() int { return max(n.minPlaces, len(n.digits)-n.point, 0) }

func (o digitOptions) round(d decimal) shownNumber {
	power, bySignificant := -o.maxFraction, o.maxFraction < 0
	if o.priority != "auto" {
		bySignificant = (d.point-o.maxSignificant <= power) == (o.priority == "morePrecision")
	}
	if bySignificant {
		power = d.point - o.maxSignificant
	}
	shown := shownNumber{decimal: d.rounded(power, o.increment, o.mode)}
	switch {
	case shown.places() == 0 && o.trailingZeros == "stripIfInteger":
	case bySignificant:
		shown.minPlaces = o.minSignificant - shown.point
	default:
		shown.minPlaces = o.minFraction
	}
	return shown
}

// resolved gives the names and values for resolvedOptions.
func (o digitOptions) resolved() []any {
	members := []any{"minimumIntegerDigits", o.minInteger}
	if o.maxSignificant > 0 {
		members = append(members, "minimumSignificantDigits", o.minSignificant, "maximumSignificantDigits", o.maxSignificant)
	}
	if o.maxFraction >= 0 {
		members = append(members, "minimumFractionDigits", o.minFraction, "maximumFractionDigits", o.maxFraction)
	}
	return members
}
