package inspect

import (
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/realm"
)

func TestInspectStyles(t *testing.T) {
	prompt := Style{Quote: true, Cut: true}
	for _, c := range []struct {
		code  string
		style Style
		want  string
	}{
		{`"a\n"`, Style{}, "a\n"},
		{`"a\n"`, Style{Quote: true}, `'a\n'`},
		{`"a\u200b\u00a0é"`, prompt, `'a\u200B\xA0é'`},
		{`"a\x1b"`, Style{Cut: true}, `a\x1B`},
		{`"x".repeat(1002)`, prompt, "'" + strings.Repeat("x", 1000) + "'... 2 more characters"},
		{`[new Uint8Array([1, 255])]`, prompt, "[ Uint8Array(2) <01 ff> ]"},
	} {
		vm := goja.New()
		value, err := vm.RunString(c.code)
		realm.Must(err)
		if got := Value(vm, value, c.style); got != c.want {
			t.Errorf("%s gave %s, want %s", c.code, got, c.want)
		}
	}
}

func TestRecordIsAPlainObject(t *testing.T) {
	vm := goja.New()
	b, err := adapter.New(vm)
	realm.Must(err)
	record, err := b.ToJS("record", struct{ Items []string }{[]string{"a"}})
	realm.Must(err)
	if got := Value(vm, record, Style{}); got != "{ items: [ 'a' ] }" {
		t.Error(got)
	}
}

func TestHandleGoesByItsClass(t *testing.T) {
	vm := goja.New()
	prototype, handle := vm.NewObject(), vm.NewDynamicObject(empty{})
	realm.SetTag(vm, prototype, "Reader")
	realm.Must(handle.SetPrototype(prototype))
	if got := Value(vm, handle, Style{}); got != "Reader {}" {
		t.Error(got)
	}
}

type empty struct{ goja.DynamicObject }

func (empty) Get(string) goja.Value { return nil }
func (empty) Has(string) bool       { return false }
func (empty) Keys() []string        { return nil }
