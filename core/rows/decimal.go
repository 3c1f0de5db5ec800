package rows

import (
	"bytes"
	"net/netip"

	"github.com/sennit/sennit/core/fault"
)

func (in *inference) findDecimal(samples []sample) error {
	if in.options.Decimal != 0 {
		in.Decimal, in.grouping = in.options.Decimal, true
		return nil
	}
	var points, commas int
	var doubt, dotted error
	groupsShown, pointsShown, commasShown := false, false, false
	for _, s := range in.withTaggedRows(samples) {
		for i, c := range in.joinLabel(s.text, s.cells) {
			if in.isText(i) || in.isMissing(c.text) {
				continue
			}
			c.text = respell(bytes.Trim(c.text, " \t"))
			if bytes.IndexByte(c.text, ',') < 0 && isNumber(c.text, '.') {
				pointsShown = pointsShown || bytes.IndexByte(c.text, '.') >= 0
				if bytes.IndexByte(c.text, '.') >= 0 && (points > headLines || !isGrouped(c.text, ',')) {
					points++
				}
				continue
			}
			asPoint, asComma := isGrouped(c.text, '.'), isNumber(c.text, ',') || isGrouped(c.text, ',')
			switch {
			case asPoint && !asComma:
				points++
				groupsShown = true
			case asComma && !asPoint:
				commas++
				if bytes.IndexByte(c.text, ',') >= 0 {
					commasShown = true
				} else if dotted == nil && (in.Sep == "," || isAddress(c.text)) {
					dotted = s.place(flawAt(c.at, fault.Format, "the points in %s may separate thousands, or it may be an id; "+
						"set `decimal` to \",\", or list the text columns in `label_columns`", fault.Quote(c.text)))
				}
			case asPoint && bytes.IndexByte(c.text, ',') < 0:
				groupsShown = true
			case asPoint && doubt == nil:
				doubt = s.place(flawAt(c.at, fault.Format, "the comma in %s may be a decimal mark or separate thousands; "+
					"set `decimal` to \",\" or \".\"", fault.Quote(c.text)))
			}
		}
	}
	if commas > points {
		if dotted != nil && !commasShown {
			return dotted
		}
		in.Decimal = ','
	}
	in.grouping = commas > 0 && points == 0 || commas == 0 && groupsShown && (points > 0 || doubt == nil)
	in.decimalUnsure = commas+points == 0
	in.pointDoubt = in.decimalUnsure && pointsShown
	if commas == 0 && !in.grouping {
		return doubt
	}
	return nil
}

// withTaggedRows adds the rows that begin with a comment mark, which had no vote on the columns.
func (in *inference) withTaggedRows(samples []sample) []sample {
	if len(samples) == 0 || in.beginsWithTag(samples[0].text) {
		return samples
	}
	for i := in.first; i < len(in.head); i++ {
		if line := in.head[i].text; in.isText(0) && in.beginsWithTag(line) && !in.ignores(line) {
			samples = append(samples, in.sampleAt(i))
		}
	}
	return samples
}

func isAddress(s []byte) bool {
	_, err := netip.ParseAddr(string(s))
	return err == nil
}
