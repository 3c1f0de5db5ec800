package resolve

import (
	"fmt"
	"testing"
)

var statements = map[string]string{
	`import "a"`:                                              "[] map[] false false",
	`import from from "a"`:                                    "[{default 7 false}] map[] false false",
	`import d,*as from from'a'`:                               "[{default 7 false}] map[] true false",
	`export * from "a"; with`:                                 "[] map[] false true",
	`export * as "x y" from "a"`:                              "[] map[] true false",
	"export {a, // }\n 'b\\'' as c,} from 'a'":                "[{a 8 false} {b' 17 false}] map[] false false",
	`import {type A, type, type as as, type B as C} from "a"`: "[{type 16 false} {type 22 false}] map[] false false",
	`import {\u{61}b, é} from "a"`:                            "[{ab 8 false} {é 17 false}] map[] false false",
	`import {} from "a" with {"type": 'json', b: "",}`:        "[] map[b: type:json] false false",
}

func TestRequestsAreRead(t *testing.T) {
	for text, want := range statements {
		r, ok := parseRequest(text, 0)
		if got := fmt.Sprint(r.Names, r.Attributes, r.Namespace, r.Star); !ok || got != want {
			t.Errorf("%s: got %s, %t; want %s", text, got, ok, want)
		}
	}
	for _, text := range []string{`import a = require("a")`, `export {a}`, `var a = require("a")`, `import {`} {
		if _, ok := parseRequest(text, 0); ok {
			t.Errorf("%s is taken for a request", text)
		}
	}
}

func FuzzRequest(f *testing.F) {
	for text := range statements {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		request, _ := parseRequest(text, 0)
		for _, name := range request.Names {
			if name.Offset < 0 || name.Offset > len(text) {
				t.Errorf("%+v lies outside the text", name)
			}
		}
	})
}

func FuzzOrigins(f *testing.F) {
	f.Add("a\n😀 b", "AAAA;AACG,IAAI;;gggggggggggggggB")
	f.Fuzz(func(t *testing.T, source, mappings string) {
		sourceMap := fmt.Appendf(nil, `{"sources": ["main"], "mappings": %q}`, mappings)
		o, err := newOrigins(source, Lowered{Text: "x\ny\nz", Map: sourceMap, Origin: "main"})
		for i := 0; i < 5 && err == nil; i++ {
			if offset, _ := o.find(i); offset < 0 || offset > len(source) {
				t.Errorf("%d lies outside the source", offset)
			}
		}
	})
}
