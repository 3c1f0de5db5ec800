package node

import (
	"github.com/dop251/goja"
	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// This file joins Intl to the VM. The classes are in lib/internal/intl*.js, and the other intl_*.go files do their work.

func init() {
	globals["Intl"] = func(l *library) goja.Value { return l.load("internal/intl") }
}

// intlCache holds what one VM reuses between calls.
type intlCache struct {
	// tags holds parsed tags by their spelling.
	tags map[string]*localeTag
	// dateFormats holds formats by what they were made from.
	dateFormats map[dateRequest]*dateFormat
}

func (l *library) cache() *intlCache {
	if l.intl == nil {
		l.intl = &intlCache{tags: map[string]*localeTag{}}
	}
	return l.intl
}

func (l *library) FormatNumber(number, locales, options goja.Value) goja.Value {
	panic(l.lacks("Intl", "class", "NumberFormat", ""))
}

func (l *library) Compare(a, b goja.String, locales, options goja.Value) goja.Value {
	return l.VM.ToValue(collate.New(language.Und).CompareString(a.String(), b.String()))
}

// ChangeCase knows all locales, since only these four languages have rules of their own.
func (l *library) ChangeCase(text goja.String, upper bool, locales goja.Value) goja.Value {
	tags := l.localeList(locales)
	if len(tags) == 0 {
		return nil
	}
	switch name := tags[0].language; {
	case name != "az" && name != "el" && name != "lt" && name != "tr":
		return nil
	case upper:
		return l.VM.ToValue(cases.Upper(language.Make(name)).String(text.String()))
	default:
		return l.VM.ToValue(cases.Lower(language.Make(name)).String(text.String()))
	}
}
