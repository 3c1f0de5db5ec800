package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/sennit/sennit/core/fault"
)

// A last row is taken for the total of the others if it has one of these words, and some column adds up to it.

const (
	// totalWords mean nothing else, so a last row that has one and does not add up is refused.
	totalWords = "total|totals|grand total|grand totals|sum total|overall total|total général|total general|" +
		"total geral|totale|totale complessivo|totale generale|totales|totaux|totais|totaal|eindtotaal|totalt|gesamt|" +
		"gesamtsumme|gesamtergebnis|insgesamt|yhteensä|razem|ogółem|celkem|összesen|toplam|genel toplam|итог|итого|" +
		"общий итог|всего|всього|σύνολο|合計|合计|総計|总计|總計|합계|총계"
	// sumWords may also be the name of an ordinary row.
	sumWords = "sum|sums|subtotal|all|overall|summe|somme|suma|soma|somma|summa|alle|tous|todos|tutti|ensemble|" +
		"i alt|сумма|計|全体"
)

// statisticWords label the rows that a report puts below its total.
var statisticWords = []string{
	"average", "avg", "mean", "median", "min", "minimum", "max", "maximum", "count", "std", "stdev", "std dev",
	"standard deviation", "mittelwert", "durchschnitt", "moyenne", "media", "promedio", "среднее", "平均",
}

// longestLabel is the length past which a cell is not searched for any of these words.
const longestLabel = 80

// totalKind ranks how surely a label means a total.
type totalKind int

const (
	notTotal    totalKind = iota
	totalPhrase           // such as "Total sales", "World total" or "(All)"
	calledSum
	calledTotal
)

var totalLabels = sync.OnceValue(func() map[string]totalKind {
	labels := map[string]totalKind{}
	for kind, words := range map[totalKind]string{calledTotal: totalWords, calledSum: sumWords} {
		for word := range strings.SplitSeq(words, "|") {
			labels[word] = kind
		}
	}
	return labels
})

func totalKindOf(cell []byte) totalKind {
	if len(cell) > longestLabel {
		return notTotal
	}
	label := bareLabel(cell)
	if kind := totalLabels()[label]; kind != notTotal {
		return kind
	}
	words := strings.FieldsFunc(label, func(r rune) bool { return !isInWord(r) })
	if len(words) > 0 && max(totalLabels()[words[0]], totalLabels()[words[len(words)-1]]) != notTotal {
		return totalPhrase
	}
	return notTotal
}

func bareLabel(cell []byte) string {
	return strings.ToLower(strings.TrimFunc(textOf(cell), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("*_=:：.", r)
	}))
}

// IsStatistic reports whether a cell is a word such as Average.
func IsStatistic(cell []byte) bool {
	return len(cell) <= longestLabel && slices.Contains(statisticWords, bareLabel(cell))
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Sum is the running sum of a column.
type Sum struct {
	Value float64
	// Size is the sum of the magnitudes of numbers that were rounded to 32 bits.
	Size float64
}

// minVectorWidth is the width from which rows that begin with a word are taken for embeddings, which have no totals.
// Published embeddings are all wider.
const minVectorWidth = 16

// MayHaveTotals is false of embeddings, where "total" is a word like any other.
func (t *Table) MayHaveTotals() bool {
	return t.Count < 0 && (!t.tokens || t.Sep != Spaces || len(t.Text) < minVectorWidth)
}

// IsTotalLabel reports whether a cell may be the label of a row of totals.
func IsTotalLabel(cell []byte) bool { return totalKindOf(cell) != notTotal }

// IsCalledTotal reports whether a cell can mean nothing but a total.
func IsCalledTotal(cell []byte) bool { return totalKindOf(cell) == calledTotal }

// Totals is a line that is labelled as a row of totals. It need not read as a row: its label may stand among years,
// and it may lack cells.
type Totals struct {
	// HasStatistics says that rows such as Average follow it, so it is not the last row and may be an ordinary one.
	HasStatistics bool
	// Below counts the lines that follow it, as the option footer does.
	Below int

	table *Table
	kind  totalKind
	label []byte
	line  []byte
	cells []cell
}

// TotalsIn returns the line as a row of totals, or nil if it has no such label or its quotes mark it as an ordinary
// row. The result shares no memory with the line.
func (t *Table) TotalsIn(line []byte) *Totals {
	line = bytes.Clone(line)
	cells, _ := t.split(line)
	r := &Totals{table: t, line: line, cells: t.joinLabel(line, t.dropTrailing(cells))}
	surest := calledTotal
	for column, c := range r.cells {
		if kind := min(totalKindOf(c.text), surest); kind > r.kind {
			r.kind, r.label = kind, c.text
		}
		if t.IsText(column) && bytes.ContainsFunc(c.text, isInWord) {
			surest = totalPhrase // the row has its label, so a later word may be a category, as in "Peru,Total"
		}
	}
	if r.kind == notTotal || t.bareNumbers && isQuotedAsRow(cells) {
		return nil
	}
	return r
}

// IsLikely reports whether the whole label is a word for a total or a sum, as opposed to a phrase that contains one.
func (r *Totals) IsLikely() bool { return r.kind >= calledSum }

// Judge decides about a last row, given the sums of the rows above it and their count. It returns a warning if the row
// is their total and must be left out, a refusal if it may be, and neither for an ordinary row. A shard lacks the other
// rows, so it can only refuse.
func (r *Totals) Judge(sums []Sum, rows int, inShard bool) (warning string, refusal *fault.Error) {
	label, cause := fault.Quote(r.label), "no column adds up to it"
	switch {
	case inShard && r.IsLikely():
		cause = "a shard cannot show whether the rows add up to it"
	case inShard || rows == 0 || rows == 1 && (!r.IsLikely() || r.HasStatistics): // a count may equal a sum
		return "", nil
	case r.addsUp(sums, rows, 0) || !r.table.Ragged && r.addsUp(sums, rows, len(r.table.Text)-len(r.cells)):
		if r.HasStatistics {
			return fmt.Sprintf("the row %s is the total of those above it, and was left out with the statistics "+
				"below it; to keep them, set `footer` to 0", label), nil
		}
		return fmt.Sprintf("the last row, %s, is the total of the others and was left out; "+
			"to keep it, set `footer` to 0", label), nil
	case r.kind != calledTotal || r.HasStatistics:
		return "", nil
	}
	if r.HasStatistics {
		return "", fault.New(fault.Format, "a row is called %s, but %s; set `footer` to %d to leave it out with the "+
			"statistics below it, or to 0 to read them as rows", label, cause, 1+r.Below)
	}
	return "", fault.New(fault.Format, "the last row is called %s, but %s; "+
		"set `footer` to 1 to leave it out, or to 0 to read it as a row", label, cause)
}

// KeptWarning returns the warning about a row that Judge has found ordinary, or "".
func (r *Totals) KeptWarning() string {
	if r.kind != calledTotal || !r.HasStatistics {
		return ""
	}
	return fmt.Sprintf("the row %s and the statistics below it were read as rows; to leave them out, set `footer` to %d",
		fault.Quote(r.label), 1+r.Below)
}

// addsUp reports whether some number in the row is the sum of its column. shift is the column of the row's first cell,
// for a row that lacks its leading cells. If the label is only a phrase, half of the numbers must add up, since among
// many columns of small numbers one will by chance.
func (r *Totals) addsUp(sums []Sum, rows, shift int) bool {
	t, numbers, matches := r.table, 0, 0
	for column := 0; len(sums) > 0 && column < shift+len(r.cells); column++ {
		if t.IsText(column) {
			continue
		}
		sum := sums[0]
		if sums = sums[1:]; column < shift {
			continue
		}
		c := r.cells[column-shift]
		total, bad := t.number(r.line, c, column, false)
		if bad != nil || total == 0 || total*0 != 0 {
			continue
		}
		half, slack := rounding(string(c.text), t.Decimal, rows)
		if r.kind != calledTotal {
			if column == 0 && total == float64(rows+1) {
				continue // these are the rows' numbers, where 1 and 2 make 3
			}
			slack = min(slack, math.Abs(total)/10) // or any small number would pass below many rows
		}
		// The last two terms allow for the rounding of doubles, and of numbers that were read in 32 bits.
		if numbers++; math.Abs(sum.Value-total) <= max(half, slack)+1e-12*math.Abs(total)+0x1p-23*sum.Size &&
			!math.IsInf(sum.Size, 0) {
			matches++
		}
	}
	return matches > 0 && (r.IsLikely() || 2*matches >= numbers)
}

// rounding gives half a unit of a total's last digit, and how far it may lie from the sum of some rows. If it has
// decimals, each row may have been rounded to as many, though those errors mostly cancel.
func rounding(total string, decimal byte, rows int) (half, slack float64) {
	digits, exponent, _ := strings.Cut(strings.ToLower(strings.TrimSpace(total)), "e")
	power, _ := strconv.Atoi(exponent)
	_, fraction, _ := strings.Cut(digits, string(rune(decimal)))
	half = math.Pow10(power-len(fraction)) / 2
	if power >= len(fraction) {
		return half, half
	}
	return half, half * (1 + min(float64(rows), 3*math.Sqrt(float64(rows))))
}
