package node_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
)

func TestIntlRefusesWhatItLacksByName(t *testing.T) {
	for source, name := range map[string]string{
		`1..toLocaleString("ar")`:                                               `locale "ar"`,
		`1n.toLocaleString(["es-AR", "es"])`:                                    `locale "es-AR"`,
		`[1].toLocaleString("xx")`:                                              `locale "xx"`,
		`new Intl.NumberFormat("en-u-nu-thai")`:                                 `"u-nu-thai"`,
		`new Intl.NumberFormat("en", {numberingSystem: "arab"})`:                `numberingSystem "arab"`,
		`new Intl.NumberFormat().formatRange(1, 2)`:                             `"formatRange"`,
		`"a".localeCompare("b", "fr-CA")`:                                       `locale "fr-CA"`,
		`new Intl.Collator("de-u-co-phonebk")`:                                  `"u-co-phonebk"`,
		`new Intl.Collator("zh", {collation: "stroke"})`:                        `collation "stroke"`,
		`new Intl.Collator("de", {usage: "search"})`:                            `usage "search"`,
		`"Ꞵ".localeCompare("c")`:                                                `U+A7B4`,
		`"a".localeCompare("a\u1ab0")`:                                          `U+1AB0`,
		`"𠮷".localeCompare("吉", "ja")`:                                          `U+20BB7`,
		`1..toLocaleString("en-US-u-va-posix")`:                                 `"u-va-posix"`,
		`new Intl.Segmenter("en-US-u-va-posix")`:                                `"u-va-posix"`,
		`new Intl.DisplayNames("en", {type: "region"})`:                         `"DisplayNames"`,
		`Intl.supportedValuesOf("timeZone")`:                                    `"supportedValuesOf"`,
		`"a".repeat(2e6).localeCompare("A".repeat(2e6))`:                        `100000 characters`,
		`(1n << 4000000n).toLocaleString()`:                                     `100000 digits`,
		`Intl.NumberFormat().format("0.".padEnd(2e6, "1"))`:                     `100000 digits`,
		`"ά".toLocaleUpperCase("el")`:                                           `locale "el"`,
		`new Intl.PluralRules("tlh")`:                                           `locale "tlh"`,
		`new Intl.ListFormat("he")`:                                             `locale "he"`,
		`new Intl.Locale("en").maximize()`:                                      `"maximize"`,
		`new Intl.Locale("en").weekInfo`:                                        `"weekInfo"`,
		`new Intl.Segmenter("el", {granularity: "sentence"})`:                   `locale "el"`,
		`new Intl.Segmenter("ja", {granularity: "word"}).segment("a 日本")`:       `"日"`,
		`Intl.getCanonicalLocales({length: 1e9})`:                               `limit of 1000`,
		`new Intl.Segmenter("en", {granularity: "sentence"}).segment(longStop)`: `1000 spaces`,
	} {
		got := evalOrError(t, engine, `const longStop = "a.".padEnd(2000);`+source)
		if !strings.HasPrefix(got, "RangeError") || !strings.Contains(got, name) {
			t.Errorf("%s gave %s", source, got)
		}
	}
}

func TestWithoutNodesModulesEnglishIsTheSame(t *testing.T) {
	const source = `const dates = [1709604000000, 0, -1e14, 8e15, NaN].map(time => new Date(time));
	[undefined, "en-US", ["EN"], [], "default"].map(locale => [
		[0, -0, -1e-9, 1.0005, 999.9995, -123456.7894, 1e21, 5e-324, NaN, -Infinity, -(10n ** 20n), Object(1234), dates]
			.toLocaleString(locale, {style: undefined}),
		Int32Array.of(1000, -100).toLocaleString(locale), dates[0].toLocaleDateString(locale), dates[0].toLocaleTimeString(locale),
		"a".localeCompare("B", locale), "é".toLocaleUpperCase(locale), "I".toLocaleLowerCase(locale),
	]).join("\n")`
	got, want := evalOrError(t, jsvm.Engine(), source), evalOrError(t, engine, source)
	if got != want || !strings.Contains(got, "-123,456.789") {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestWithoutNodesModulesOtherLocalesAreRefused(t *testing.T) {
	for source, name := range map[string]string{
		`1..toLocaleString("de")`:                                `locale "de"`,
		`1n.toLocaleString(undefined, {style: "percent"})`:       `option "style"`,
		`[1].toLocaleString(["en-GB", "en"])`:                    `locale "en-GB"`,
		`Uint8Array.of(1).toLocaleString("de")`:                  `locale "de"`,
		`new Date(0).toLocaleDateString("en-GB")`:                `locale "en-GB"`,
		`new Date(0).toLocaleString("en-US", {timeZone: "UTC"})`: `option "timeZone"`,
		`"a".localeCompare("b", "en", {numeric: true})`:          `option "numeric"`,
		`"i".toLocaleUpperCase("tr")`:                            `locale "tr"`,
	} {
		// A VM with no limit on size installs these methods in another way.
		for _, maxBytes := range []int{0, math.MaxInt} {
			vm, err := script.New(jsvm.Engine(), script.Config{MaxBytes: maxBytes})
			if err != nil {
				t.Fatal(err)
			}
			got, _ := vm.Eval(t.Context(), "try { "+source+" } catch (error) { `${error}` }")
			if text := fmt.Sprint(got); !strings.HasPrefix(text, "RangeError") || !strings.Contains(text, name) ||
				!strings.Contains(text, "node.Builtins()") {
				t.Errorf("%s gave %s", source, text)
			}
			_ = vm.Close()
		}
	}
}
