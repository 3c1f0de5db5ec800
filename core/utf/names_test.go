package utf

import (
	"strings"
	"testing"
)

func TestAliases(t *testing.T) {
	for alias, want := range map[string]string{
		"UCS-2LE": "utf-16le", "cp65001": "utf-8", "65001": "utf-8", "CP737": "ibm737", "utf_8_sig": "utf-8-sig",
		"UTF8BOM": "utf-8-sig", "Unicode": "utf-16", "win1252": "windows-1252", "1251": "windows-1251",
		"IBM-037": "ibm037", "MS949": "windows-949", "ISO_8859-1:1987": "iso-8859-1", "TIS-620": "iso-8859-11",
	} {
		if got := lookUp(t, alias).String(); got != want {
			t.Errorf("%s is %s, want %s", alias, got, want)
		}
	}
	for _, known := range Descriptions() {
		for _, name := range append(known.Aliases, known.Name) {
			if got := lookUp(t, name).String(); got != known.Name {
				t.Errorf("%s is listed under %s, but is %s", name, known.Name, got)
			}
		}
	}
}

func TestOnlyTheSameEncodingIsSuggested(t *testing.T) {
	for name, want := range map[string]string{
		"windwos-1252": "windows-1252", "latn1": "latin1", "uft-8": "utf-8",
		"cp864": "", "utf-7": "", "koi8-t": "", "euc-tw": "", "iso-2022-kr": "", "mac-latin2": "", "viscii": "", "": "",
	} {
		_, err := Lookup(name)
		if err == nil {
			t.Fatalf("%q is known", name)
		}
		if _, got, _ := strings.Cut(err.Error(), "did you mean "); strings.Trim(got, `"?`) != want {
			t.Errorf("%q: %v; want the suggestion %q", name, err, want)
		}
	}
}

func TestUTF8SigWritesAndDropsAMark(t *testing.T) {
	sig := lookUp(t, "utf-8-sig")
	encoded, _ := Recode(nil, []byte("é"), UTF8, sig, Options{})
	decoded, _ := Convert(nil, encoded, sig, UTF8)
	if string(encoded) != "\ufeffé" || string(decoded) != "é" {
		t.Errorf("got %q and %q", encoded, decoded)
	}
}
