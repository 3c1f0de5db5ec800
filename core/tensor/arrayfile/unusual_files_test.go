package arrayfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

// archived returns a zip archive, given each name followed by its content.
func archived(members ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		must(io.WriteString(must(archive.Create(member[0])), member[1]))
	}
	must(0, archive.Close())
	return out.String()
}

// wideRecord is an npy file in version 2, as NumPy writes a record whose fields overflow the header of version 1.
func wideRecord() string {
	const fields = 6000
	header := []byte("{'descr': [")
	for i := range fields {
		header = fmt.Appendf(header, "('field%d', '<f4'), ", i)
	}
	header = append(header, "], 'fortran_order': False, 'shape': (1,), }\n"...)
	return string(little.AppendUint32([]byte(npyMagic+"\x02\x00"), uint32(len(header)))) + string(header) +
		strings.Repeat(one, fields)
}

func inspected(t *testing.T, content string) string {
	entries, err := Inspect(t.Context(), strings.NewReader(content), "file")
	return fmt.Sprint(entries, err)
}

func expectNumbers(t *testing.T, content, entry string, want ...float64) {
	t.Helper()
	if got, err := loadText(t.Context(), content, entry); err != nil || !slices.Equal(numbers(got), want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestAnOddMemberOfAnArchiveLeavesTheOthersReadable(t *testing.T) {
	good := npy("'<f4'", "False", "(1,)", one)
	content := archived("wide.npy", wideRecord(), "good.npy", good)
	expectNumbers(t, content, "good", 1)
	if got := inspected(t, content); got != "[{good f32 [1] [*]} {wide record [1] [*]}] <nil>" {
		t.Errorf("got %s", got)
	}
	_, err := loadText(t.Context(), content, "wide")
	expectFault(t, err, fault.Format, `type "record"`)
	for _, odd := range []string{"", "not npy at all", npyMagic + "\x09\x00", good[:len(good)-1]} {
		content := archived("odd.npy", odd, "good.npy", good)
		expectNumbers(t, content, "good", 1)
		_, err := loadText(t.Context(), content, "odd")
		expectFault(t, err, fault.Format, `entry "odd"`)
	}
}

func TestArraysSavedOneAfterAnother(t *testing.T) {
	first, last := npy("'<f4'", "False", "(1,)", one), npy("'|i1'", "False", "(2,)", "\x05\xff")
	record := npy(`[(('title', "it's"), '>i2', (2, 3)), ('b', [('c', '<U2'), ('', '|V1')])]`, "False", "(2,)",
		strings.Repeat("x", 2*21))
	content := first + record + last
	expectNumbers(t, content, "", 1)
	expectNumbers(t, content, "arr_2", 5, -1)
	if got := inspected(t, content); got != "[{arr_0 f32 [1] [*]} {arr_1 record [2] [*]} {arr_2 i8 [2] [*]}] <nil>" {
		t.Errorf("got %s", got)
	}
	for length := 1; length < len(last); length++ {
		expectNumbers(t, first+last[:length], "", 1)
		_, err := loadText(t.Context(), first+last[:length], "arr_1")
		expectFault(t, err, fault.Format, "cut off")
	}
}

func TestKeysOfSafetensorsAreMatchedExactly(t *testing.T) {
	const entry = `"x":{"dtype":"F32","shape":[1],"data_offsets":[0,4]`
	for _, extra := range []string{`"DTYPE":"I32"`, `"Shape":[2,2]`, `"ſhape":7`, `"Data_Offsets":[1,2]`, `"name":"y"`} {
		expectNumbers(t, safetensors("{"+entry+","+extra+"}}", one), "x", 1)
	}
	expectNumbers(t, safetensors("\n {"+entry+`},"__metadata__":null}`, one), "x", 1)
	for _, header := range []string{
		"{" + entry + `,"dtype":"I32"}}`, `{"x":{"DTYPE":"F32","shape":[1],"data_offsets":[0,4]}}`,
		"{" + entry + "},\"__metadata__\":{\"a\":\"\xff\"}}",
	} {
		_, err := loadText(t.Context(), safetensors(header, one), "x")
		expectFault(t, err, fault.Format, "damaged")
	}
	content := withMetadata(`{"version":1,"VERSION":2,"axes":{"x":[{"name":"C","NAME":"D"}]},"Axes":0}`)
	if got := inspected(t, content); got != "[{x f32 [1] [C]}] <nil>" {
		t.Errorf("got %s", got)
	}
}
