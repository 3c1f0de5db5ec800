package regexps

import (
	"strings"
	"testing"
)

// A class is refused, or else it matches just the characters that its complement does not, and can be written as a
// literal.
func FuzzTranslate(f *testing.F) {
	for _, class := range []string{
		`\p{L}--[a-z]`, `\w&&[^\q{a|b}]`, `\q{ab|}\u{d83d}-\udbff`, `\P{Ll}\-\/`, `\p{Basic_Emoji}--😀`, `a]|(?<n>[b])\k<n>[`,
	} {
		f.Add(class, 'a', false)
		f.Add(class, 'K', true)
	}
	vm := newRuntime(f)
	f.Fuzz(func(t *testing.T, class string, c rune, ignoreCase bool) {
		flags := map[bool]string{false: "v", true: "iv"}[ignoreCase]
		matches := func(source string) (matched, valid bool) {
			pattern, stockFlags, err := LowerLiteral(source, flags)
			if err != nil {
				return false, false
			}
			_ = vm.Set("text", string(c))
			result, err := vm.RunString("/" + pattern + "/" + stockFlags + ".test(text)")
			if err != nil {
				t.Fatalf("%s becomes %s: %v", source, pattern, err)
			}
			return result.ToBoolean(), true
		}
		inside, valid := matches("^[[" + class + "]]$")
		outside, negatable := matches("^[^[" + class + "]]$")
		if negatable && (!valid || inside == outside && !strings.Contains(class, "]]")) {
			t.Errorf("[%s] and its complement give %v and %v for %q", class, inside, outside, c)
		}
	})
}

func TestEveryEmojiIsMatchedWhole(t *testing.T) {
	vm := newRuntime(t)
	var list []any
	for _, text := range emojiOf("RGI_Emoji") {
		list = append(list, string(text))
	}
	_ = vm.Set("list", vm.NewArray(list...))
	missed, err := vm.RunString(`
		const forward = RegExp("(\\p{RGI_Emoji})", "v"), backward = RegExp("(?<=(\\p{RGI_Emoji}))$", "v")
		list.filter(text => forward.exec(text)?.[1] !== text || backward.exec(text)?.[1] !== text).join()`)
	if err != nil || missed.String() != "" || len(list) < 3900 {
		t.Errorf("of %d emoji, these are missed: %v, %v", len(list), missed, err)
	}
}
