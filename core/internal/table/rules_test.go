package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func linesOf(text string) []Line {
	var head []Line
	for i, line := range strings.Split(text, "\n") {
		head = append(head, Line{Text: []byte(line), Break: "\n", Number: i + 1})
	}
	return head
}

// examples has for each rule a file that is read otherwise without it.
var examples = map[string]string{
	"zero byte": "1\x00 2", "other format": "1 1:0.5 2:1", "delimited text": "a,b\nx,y 1\nz,w 2",
	"quoted words": "\"a b\" 1\n\"c\" 2", "quoted lines": "\"a\nb\",x\nc,2", "count line": "1 2\na 1 2",
	"no numbers": "a,b\nc,d", "header comment": "a b # c\n1 2", "units": "a,b\nkg,m\n1,2", "first row": "a,b\n1,2",
	"columns again": ",x\n0,5\n1,6", "text option": "a\n1", "label columns option": "1",
	"all text": "a,b\nNAN,x\nc,d\ne,f", "lone column": "x,y\n1\n2\n3", "lone comma": "3\n1,2\n4",
	"comma in number": "1,234\n2,345", "space in number": "a\t1 234\nb\t2 345", "numeric header": "n,2019,2020\na,1,2",
	"lone text": "1,2x,3", "code as number": "12E999,1\n3,4", "decimal mark": "1,5;2", "tags": "#a,1\nb,2",
	"backslashes": "b,2\n\"a\\\"\",1", "tab comments": "a\tb\n1\t2\t# c",
	"tokens": "1 2\na 1 2", "column warnings": "a,b\n1,--\n2,--\n3,4",
	"quoted text":     "\"\",\"1.5\"\n\"2.5\",3",
	"point in number": "a;1.234", "comma warning": "1,2\n3,4",
	"prose warning": "it took 1\nit took 2", "footer warning": "a,b\n1,2\nSource: us",
}

func TestEveryRuleDecidesItsExample(t *testing.T) {
	options := map[string]Options{
		"text option": {Text: []string{"b"}}, "label columns option": {LabelColumns: []int{1}},
	}
	for i, r := range rules {
		if r.name == "separator" || r.name == "columns" {
			continue // the others cannot run without them
		}
		outcome := func(rules []rule) string {
			d, err := apply(rules, newDraft(linesOf(examples[r.name]), true, new(options[r.name])))
			result := d.result()
			return fmt.Sprint(result.Table, result.FirstRow, result.Warnings, err)
		}
		if with := outcome(rules); with == outcome(slices.Concat(rules[:i], rules[i+1:])) {
			t.Errorf("%q, there because %s, made no difference: %s", r.name, r.reason, with)
		}
	}
}

func FuzzRulesLeaveTheirInputAlone(f *testing.F) {
	for _, text := range examples {
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, ragged bool) {
		head := linesOf(text)
		d := newDraft(head, true, &Options{Ragged: ragged})
		for _, r := range rules {
			if r.needsRows && len(d.rows) == 0 {
				continue
			}
			before := fmt.Sprint(d)
			next, err := r.apply(d)
			if fmt.Sprint(d) != before {
				t.Fatalf("%q changed the draft that it was given", r.name)
			}
			if err != nil {
				return
			}
			d = next
		}
	})
}
