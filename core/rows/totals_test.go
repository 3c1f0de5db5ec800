package rows

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/lines"
)

func TestOrdinaryLastRowsAndTotalsInOtherWords(t *testing.T) {
	for data, want := range map[string]string{
		"date,kind,size\n2021-06-10,Annular,0.94\n2022-10-25,Partial,0.86\n2024-04-08,Total,1.06": "3",
		"land,sex,n\nPeru,M,1\nPeru,F,2\nPeru,Total,3\nTogo,M,2\nTogo,F,2\nTogo,Total,4":          "6",
		"id,film,score\n1,Alien,50\n2,Heat,70\n3,Total Recall,20":                                 "3",
		"id,name,score\n1,Lee,50\n2,Kim,70\n3,Sum,20":                                             "3",
		"film,year\nGhost,1990\nTotal Recall,1990":                                                "2",
		"film,a,b,c\nAlien,1,1,1\nHeat,0,1,1\nTotal Recall,1,1,1":                                 "3",
		"word,share\n" + strings.Repeat("w,0.0\n", 50) + "all,0.1":                                "51",
		"word,a,b\nthe,0.1,-0.3\nof,-0.2,0.4\nto,0.3,0.1\nall,0.4,0.9":                            "4",
		threeRows + "All Saints,7":                                                                "4",
		threeRows + "total2,6":                                                                    "4",
		"land,sex,n\nPeru,M,1\nPeru,F,2\nPeru,Total,3":                                            "2 dropped",
		"land,sex,n\nPeru,M,1\nPeru,F,2\n-,Total,4":                                               "2 refused",
		"item,price,qty\na,1.5,1\nb,2.5,4\nTotal sales,2.0,5":                                     "2 dropped",
		"year,group,n\n2019,a,1\n2020,b,2\n2021,All,9\nTotal,,12":                                 "3 dropped",
		threeRows + "Total,6\nAverage,2\nMax,3":                                                   "3 dropped",
		threeRows + "Total,7\nAverage,2":                                                          "5",
		threeRows + "Total,7\nAverage,":                                                           "3 refused",
		threeRows + "Total,6\nMedia,2":                                                            "3 dropped",
		"k,a,b\ncount,4,4\nsum,4,10\nmean,1,2.5\nmax,1,4":                                         "4",
		threeRows + "Max,6":                                                                       "4",
		"k,n\n" + strings.Repeat("a,1\n", 50000) + "Total,50000\n\nMean:,1":                       "50000 dropped",
		threeRows + "(All),6":                                                                     "3 dropped",
		threeRows + "[Total],6":                                                                   "3 dropped",
		threeRows + "-- Total --,6":                                                               "3 dropped",
		threeRows + "Total(kg),6":                                                                 "3 dropped",
		threeRows + "Total¹,6":                                                                    "3 dropped",
		threeRows + "Subtotal,6":                                                                  "3 dropped",
		threeRows + "All items,6":                                                                 "3 dropped",
		threeRows + "Sum of qty,6":                                                                "3 dropped",
		threeRows + "Итого по цеху,6":                                                             "3 dropped",
		threeRows + "Total,6\n" + strings.Repeat("a note,\n", 200):                                "3 dropped",
		threeRows + "Total,6\n" + strings.Repeat("a row,\n", 300):                                 "304",
	} {
		if got := outcome(t, text(data), Options{}); got != want {
			t.Errorf("%.90q gives %s; want %s", data, got, want)
		}
	}
}

func TestTheAdvisedFooterTakesInATotalAndItsStatistics(t *testing.T) {
	for end, footer := range map[string]int{"Total,7\nMean,2": 2, "Total,7\nMean,2\nMax,3\n\nSource: a survey": 4} {
		for _, shard := range []*lines.Range{nil, {Stop: 1000}} {
			o := Options{Lines: lines.Options{Range: shard}}
			r, _ := NewReader(strings.NewReader(threeRows+end), o)
			err := r.Batches(func(*Batch) error { return nil })
			layout, _ := r.Layout()
			r.Close()
			said := fmt.Sprint(err, layout.Doubts)
			if (err != nil) != (shard != nil) || !strings.Contains(said, fmt.Sprint("`footer` to ", footer)) {
				t.Errorf("%q in the shard %v gives %s", end, shard, said)
			}
			o.Footer = &footer
			if got := outcome(t, text(threeRows+end), o); got != "3" {
				t.Errorf("%q in the shard %v gives %s with that footer", end, shard, got)
			}
		}
	}
}

func TestSummarizeFindsATotalOverAllGroups(t *testing.T) {
	body := "year,kind,n\n" + strings.Repeat("2020,a,1\n2021,b,2\n2022,c,NA\n", 3000)
	for end, drops := range map[string]bool{",Total,9000": true, "Total,,9000": true, ",Total,9001": false} {
		for _, bits := range []int{32, 64} {
			r, _ := NewReader(strings.NewReader(body+end), Options{Bits: bits})
			groups, err := r.Summarize(context.Background(), SummaryOptions{By: []string{"kind"}})
			if r.Close(); (err == nil) != drops || drops && len(groups) != 3 {
				t.Errorf("%q in %d bits gives %d groups and %v", end, bits, len(groups), err)
			}
		}
	}
}

func TestQuotesMarkARowCalledTotalAsOrdinary(t *testing.T) {
	for data, want := range map[string]string{
		threeRows + `"Total","6"`:                          "4",
		threeRows + `"Total","7"`:                          "4",
		strings.Repeat("a,1\n", 5000) + `"Sum","5000"`:     "5001",
		threeRows + `"Total",6`:                            "3 dropped",
		threeRows + `Total,"6"`:                            "3 dropped",
		"\"a\",\"1\"\n\"b\",\"2\"\n\"Total\",\"3\"":        "2 dropped",
		"n,x\n\"a\",600.5\n\"b\",700\n\"All\",\"1,300.5\"": "2 dropped",
		"n,x\n\"a\",\"1\"\nb,2\n\"Total\",\"3\"":           "2 dropped",
		"n,x\n\"1\",1\n\"2\",2\n\"Total\",\"3\"":           "3",
	} {
		if got := outcome(t, text(data), Options{}); got != want {
			t.Errorf("%.80q gives %s; want %s", data, got, want)
		}
	}
}

func TestARowOfTotalsLeavesQuotedRowNumbersAsLabels(t *testing.T) {
	for _, sep := range []string{" ", "\t", ",", ";"} {
		for _, header := range []string{`"x","y"`, `"year","x","y"`} {
			data := strings.ReplaceAll(header+"\n\"1\",1,2\n\"2\",3,4\n\"Total\",4,6\n", ",", sep)
			reader, err := NewReader(strings.NewReader(data), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if layout, err := reader.Layout(); err != nil || strings.Join(layout.Names, " ") != "x y" {
				t.Errorf("%q has the numeric columns %q, and the error %v; want x and y", data, layout.Names, err)
			}
			reader.Close()
			if got := outcome(t, text(data), Options{}); got != "2 dropped" {
				t.Errorf("%q gives %s; want 2 dropped", data, got)
			}
		}
	}
}
