package rows

import (
	"fmt"
	"strings"
	"testing"
)

func TestSummarizeTakesLateTextForText(t *testing.T) {
	head := "note,k,x,y\n" + strings.Repeat(",a,1,\n", 20000)
	for end, want := range map[string]string{
		"late,a,3,\n":               "[x y] [note k] 20001 [20003 0]",
		"late,a,3,so\nlater,a,1,\n": "[x] [note k y] 20002 [20004]",
		"5,a,3,so\n":                "[note x] [k y] 20001 [5 20003]",
		"Total,,20000,\n":           "[note x y] [k] 20000 [0 20000 0]",
		"late,a,3,\n7,a,1,\n":       `line 20002, column 1`,
		"*****,a,3,\n":              `line 20002, column 1`,
		",a,late,\n":                `line 20002, column 4`,
	} {
		r, _ := NewReader(strings.NewReader(head+end), Options{})
		groups, err := r.Summarize(t.Context(), SummaryOptions{Histograms: true})
		got := fmt.Sprint(err)
		if l, _ := r.Layout(); err == nil && len(groups[0].Histograms) == l.Width {
			got = fmt.Sprint(l.Names, l.LabelNames, groups[0].Count, groups[0].Sum.F64)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", end, got, want)
		}
		r.Close()
	}
}

func TestSummarizeAdvisesOnlyItsOwnOptions(t *testing.T) {
	const text = "kind,x,y\na,1,2\nb,3,4\nc,5,6\nd,7\n"
	for _, c := range []struct {
		options Options
		by      []string
		want    string
	}{
		{want: "expected 3 columns but found 2; mend the line"},
		{by: []string{"knid"}, want: "`by` names \"knid\", but the columns are \"kind\", \"x\", \"y\""},
		{Options{Text: []string{"z"}}, []string{"kind"}, "`text` names \"z\", but the columns are \"kind\", \"x\", \"y\""},
	} {
		r, err := NewReader(strings.NewReader(text), c.options)
		if err == nil {
			_, err = r.Summarize(t.Context(), SummaryOptions{By: c.by})
		}
		if err == nil || !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
