package node

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/sennit/sennit/internal/sys/textutil"
)

// localeTag is a language tag in canonical form. x/text's own parser serves only for aliases, since it refuses subtags
// that are not registered, and accepts forms that ECMA-402 does not.
type localeTag struct {
	// full is the whole tag, and base is the part before its extensions.
	full, base               string
	language, script, region string
	// keywords has the keys of the extension -u-. A key that stands alone has the value "true".
	keywords map[string]string
	// isLanguage is false for a tag such as "default", which names no language.
	isLanguage bool
}

// maxTag is far more than any tag in use.
const maxTag = 255

// tagSyntax is unicode_locale_id of https://unicode.org/reports/tr35/#Unicode_locale_identifier, in lower case.
var tagSyntax = textutil.LazyRegexp(`^([a-z]{2,3}|[a-z]{5,8})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?` +
	`((?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*)((?:-[a-wyz\d](?:-[a-z\d]{2,8})+)*)(-x(?:-[a-z\d]{1,8})+)?$`)

// parseTag follows https://tc39.es/ecma402/#sec-canonicalizeunicodelocaleid. It returns nil for a malformed tag.
func parseTag(text string) *localeTag {
	if len(text) > maxTag || strings.ContainsFunc(text, func(r rune) bool { return r > 'z' }) {
		return nil
	}
	parts := tagSyntax().FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return nil
	}
	tag := &localeTag{language: parts[1], script: parts[2], region: strings.ToUpper(parts[3])}
	if tag.script != "" {
		tag.script = strings.ToUpper(tag.script[:1]) + tag.script[1:]
	}
	tag.replaceAliases()
	variants := strings.Split(parts[4], "-")[1:]
	slices.Sort(variants)
	extensions, ok := tag.readExtensions(parts[5])
	if !ok || len(slices.Compact(slices.Clone(variants))) < len(variants) {
		return nil
	}
	subtags := append([]string{tag.language, tag.script, tag.region}, variants...)
	tag.base = strings.Join(slices.DeleteFunc(subtags, func(subtag string) bool { return subtag == "" }), "-")
	tag.full = tag.base + extensions + parts[6]
	return tag
}

func (t *localeTag) replaceAliases() {
	const aliases = language.Deprecated | language.Legacy | language.Macro
	if t.language == "no" || t.language == "nb" { // CLDR has since made these two distinct
		t.isLanguage = true
	} else if known, err := aliases.Parse(t.language); err == nil && len(t.language) <= 3 {
		base, script, _ := known.Raw()
		t.language, t.isLanguage = base.String(), known != language.Und
		if script != (language.Script{}) {
			t.script = cmp.Or(t.script, script.String())
		}
	}
	if region, err := language.ParseRegion(t.region); err == nil {
		t.region = region.Canonicalize().String()
	}
}

// readExtensions sorts the extensions, and fills in the keywords. It fails if an extension comes twice.
func (t *localeTag) readExtensions(text string) (sorted string, ok bool) {
	extensions := groupSubtags(text, 1)
	for i, extension := range extensions {
		if i > 0 && extension[1] == extensions[i-1][1] {
			return "", false
		}
		if extension[1] == 'u' {
			extension = "-u" + t.readKeywords(extension[2:])
		}
		sorted += extension
	}
	return sorted, true
}

func (t *localeTag) readKeywords(text string) (sorted string) {
	t.keywords = map[string]string{}
	for _, keyword := range groupSubtags(text, 2) {
		key, value, _ := strings.Cut(keyword[1:], "-")
		if len(key) > 2 { // attributes come before the first key
			sorted = strings.Join(slices.Compact(slices.Sorted(strings.SplitSeq(keyword, "-"))), "-") + sorted
		} else if t.keywords[key] == "" {
			t.keywords[key] = cmp.Or(value, "true")
			sorted += keywordText(key, t.keywords[key])
		}
	}
	return sorted
}

func keywordText(key, value string) string { return strings.TrimSuffix("-"+key+"-"+value, "-true") }

// groupSubtags cuts text such as "-a-xx-b-yy" before each subtag of the given length, and sorts the pieces by that subtag.
func groupSubtags(text string, length int) (groups []string) {
	for _, subtag := range strings.Split(text, "-")[1:] {
		if len(subtag) == length || groups == nil {
			groups = append(groups, "")
		}
		groups[len(groups)-1] += "-" + subtag
	}
	slices.SortStableFunc(groups, func(a, b string) int { return strings.Compare(a[:1+length], b[:1+length]) })
	return groups
}
