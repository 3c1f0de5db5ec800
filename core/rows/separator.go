package rows

import (
	"bytes"
	"slices"
)

var delimiters = []string{"\t", ";", "|", ","}

// findSeparator takes the delimiter that frees numbers on the most lines, or
// spaces if they do so on at least twice as many.
func (in *inference) findSeparator() {
	if len(in.head) > 0 {
		hint, found := bytes.CutPrefix(bytes.Trim(in.head[0].text, `"`), []byte("sep="))
		if found && len(hint) > 0 && len(bytes.Trim(hint, string(hint[:1]))) == 0 {
			in.skipLine()
			in.hinted = true
			if in.Sep == "" {
				in.Sep = string(hint[:1])
			}
		}
	}
	if in.Sep == "" {
		in.Sep = in.electSeparator()
	}
	if in.Sep == spaces {
		in.quotedWords = in.showsQuotedWords()
	}
}

func (in *inference) electSeparator() string {
	in.Sep = spaces
	winner, best := spaces, len(in.samples())/2
	for _, in.Sep = range delimiters {
		if !slices.ContainsFunc(in.head[in.first:], func(rec record) bool { return bytes.Contains(rec.text, []byte(in.Sep)) }) {
			continue
		}
		samples := in.samples()
		if in.Sep == "\t" && in.ragged && slices.ContainsFunc(samples, in.holdsNumberRun) {
			continue // a checkpoint: a key, a tab, and numbers with spaces between
		}
		votes := countIf(samples, func(s sample) bool {
			return bytes.Contains(s.text, []byte(in.Sep)) && !in.holdsNumberRun(s) &&
				(in.Sep[0] != in.options.Decimal || bytes.ContainsRune(s.text, '"'))
		})
		if votes > best || in.Sep == "," && winner == spaces && (in.hasCommaHeader(samples) || in.beginsWithPair(samples, votes)) {
			winner, best = in.Sep, votes
		}
	}
	return winner
}

func (in *inference) holdsNumberRun(s sample) bool {
	if in.Sep == "," {
		// In "1,5 234,5" and "1,5 a 2,5" every comma is inside a number.
		withComma := slices.DeleteFunc(words(s.text), func(c cell) bool { return bytes.IndexByte(c.text, ',') < 0 })
		if len(withComma) > 1 && countNumeric(withComma) == len(withComma) {
			return true
		}
	}
	return slices.ContainsFunc(s.cells, func(c cell) bool { return !c.quoted && isNumberRun(c.text) })
}

// showsQuotedWords recognises R's write.table, which quotes every name and label.
func (in *inference) showsQuotedWords() bool {
	if !slices.ContainsFunc(in.head[in.first:], func(rec record) bool { return bytes.IndexByte(rec.text, '"') >= 0 }) {
		return false
	}
	quoting := table{Layout: Layout{Sep: spaces}, quotedWords: true}
	var filled, quoted int
	for _, rec := range in.head[in.first:] {
		cells, bad := quoting.split(rec.text)
		n := countIf(cells, func(c cell) bool { return c.quoted })
		if bad == nil && n > 0 && n == len(cells) {
			return true
		}
		if countNumeric(cells) > 0 || bad != nil {
			filled++
			quoted += min(n, 1)
		}
	}
	return 2*quoted > filled
}

// hasCommaHeader reports whether the file begins with a comma-separated name for each cell of at least half its rows.
func (in *inference) hasCommaHeader(samples []sample) bool {
	if len(samples) == 0 || in.options.Decimal == ',' {
		return false
	}
	top := in.head[in.first].text
	names := in.cells(top)
	return len(names) > 1 && !bytes.ContainsAny(top, " \t0123456789") &&
		2*countIf(samples, func(s sample) bool { return len(s.cells) == len(names) }) >= len(samples)
}

// beginsWithPair reports whether the file begins with two whole numbers and a comma
// between, and shorter rows are either allowed or too few to be the rule.
func (in *inference) beginsWithPair(samples []sample, votes int) bool {
	return len(samples) > 0 && in.options.Decimal != ',' && wholePair.Match(in.head[in.first].text) &&
		!isGrouped(in.head[in.first].text, '.') && (in.ragged || 2*votes >= len(samples))
}
