package main

import (
	"fmt"
	"html"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const openMarker, closeMarker = "<!-- benchmark -->", "<!-- /benchmark -->"

type bar struct {
	label string
	time  time.Duration
	ours  bool
}

func writeDocs(root, table string, bars []bar) error {
	path := filepath.Join(root, "docs", "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), openMarker)
	_, after, found := strings.Cut(rest, closeMarker)
	if !found {
		return fmt.Errorf("%s needs a line %s and, below it, a line %s", path, openMarker, closeMarker)
	}
	if err := os.WriteFile(path, []byte(before+openMarker+"\n\n"+table+"\n"+closeMarker+after), 0o644); err != nil {
		return err
	}
	if len(bars) == 0 {
		log.Print("the chart is unchanged, since the column means were skipped")
		return nil
	}
	return os.WriteFile(filepath.Join(root, "docs", "performance.svg"), []byte(chart(bars)), 0o644)
}

// chart has no background, and only middle tones, to suit light and dark pages.
func chart(bars []bar) string {
	const (
		width, left, longest, top, pitch = 560, 150, 335, 34, 30
		grey, blue                       = "#747d88", "#2f81f7"
		title                            = "Column means of a 104 MB file: wall time, shorter is better"
	)
	var slowest time.Duration
	for _, b := range bars {
		slowest = max(slowest, b.time)
	}
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`role="img" font-family="Helvetica, Arial, sans-serif" font-size="14">
<title>%[3]s</title>
<text x="4" y="18" fill="%[4]s" font-weight="bold">%[3]s</text>
`, width, top+pitch*len(bars), title, grey)
	for i, b := range bars {
		y, length, colour := top+pitch*i, int(longest*b.time/slowest), grey
		if b.ours {
			colour = blue
		}
		fmt.Fprintf(&out, `<g fill="%s"><text x="%d" y="%d" text-anchor="end">%s</text>`, colour, left-10, y+16,
			html.EscapeString(b.label))
		fmt.Fprintf(&out, `<rect x="%d" y="%d" width="%d" height="22" rx="2"/>`, left, y, length)
		fmt.Fprintf(&out, `<text x="%d" y="%d">%s</text></g>`+"\n", left+length+8, y+16, showTime(b.time))
	}
	return out.String() + "</svg>\n"
}
