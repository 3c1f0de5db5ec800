package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func TestBadPatternsAreRefusedByName(t *testing.T) {
	l := strings.Fields
	var cases []Case
	for _, call := range l("dims.refine dims.align_to dims.permutation") {
		cases = append(cases,
			fails(fault.Name, `"..." is given twice`, call, l("A B"), l("A ... ...")),
			fails(fault.Name, `"..." is given twice`, call, l("A B"), l("... A ...")),
			fails(fault.Name, "the 1st name", call, l("A B"), l("1x ...")),
			fails(fault.Name, "the 3rd name", call, l("A B"), l("A ... b.c.d")),
			fails(fault.Name, "the 2nd name", call, l("A ..."), l("A ...")),
			fails(fault.Limit, "at most 1024", call, l("A"), append(slices.Repeat(l("*"), 1024), "...")),
		)
	}
	run(t, cases...)
}
