package std

import (
	"cmp"
	"maps"
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/dimname"
)

var (
	nameRules = b.State[dimname.Rules]()
	nameType  = b.NullAs(b.String, "*")
)

type parsedName struct{ kind, full, untagged string }

func dimsModule() b.Module {
	var (
		name, first, second = nameType.Arg("name"), nameType.Arg("a"), nameType.Arg("b")

		parsed = b.Record("Name",
			b.NewField("type", "What kind of name it is.", b.Word("normal", "tagged", "wildcard"),
				func(p *parsedName) *string { return &p.kind }),
			b.NewField("full", "The whole name.", b.String, func(p *parsedName) *string { return &p.full }),
			b.NewField("untagged", "The name without its tag.", b.String, func(p *parsedName) *string { return &p.untagged }))
	)
	return b.NewModule("dims",
		`Names of tensor dimensions: "C", "C.in" with a tag, or the wildcard "*", for which null is accepted.`,
		append([]b.Member{
			b.Func2("valid", "Tells whether s is a name.", b.Pure2((*dimname.Rules).Valid), nameRules, nameType.Arg("s"),
				b.Bool).
				Example(`"C.in"`),
			b.Func2("is_identifier", "Tells whether s is a name with no tag, and not the wildcard.",
				b.Pure2((*dimname.Rules).IsIdentifier),
				nameRules, nameType.Arg("s"), b.Bool).Example(`"C.in"`),
			b.Func2("parse", "Takes a name apart.", onName(describeName), nameRules, nameType.Arg("s"), parsed).
				Example(`"C.in"`),
			b.Func2("format", "Prints a name as PyTorch does.", onName(dimname.Name.Format), nameRules, name, b.String).
				Example(`"*"`),
			b.Func3("unify", "Gives the name that fits both, or no answer.", onNames(unify), nameRules, first, second,
				b.Optional(b.String)).Example(`"C.in", "C.out"`),
			b.Func3("match", "Tells whether two names unify.", onNames(dimname.Match), nameRules, first, second, b.Bool).
				Example(`"N", "*"`),
			b.Func3("can_refer_to", "Tells whether a can be used to look b up.", onNames(dimname.CanReferTo), nameRules, first,
				second, b.Bool).Example(`"C", "C.in"`),
			b.Func2("allow_digits", `Lets names in this VM hold digits after their first character, as in "conv1".`,
				b.Pure2(allowDigits),
				nameRules, b.Bool.Arg("on").Or(true), b.Nothing).Example(`true`),
		}, dimsListMembers()...)...)
}

func onName[R any](use func(dimname.Name) R) func(*dimname.Rules, string) (R, error) {
	return func(rules *dimname.Rules, text string) (R, error) {
		name, err := rules.Parse(text)
		return use(name), err
	}
}

// nameParser turns an argument that holds names as strings into what package dimname takes. An argument's type cannot
// do that, because each VM has its own rules for what a name may be.
type nameParser[Text, Parsed any] = func(*dimname.Rules, Text) (Parsed, error)

var (
	toName     = (*dimname.Rules).Parse
	toList     = (*dimname.Rules).ParseList
	toPattern  = (*dimname.Rules).ParsePattern
	toRenaming = mapByName(toName)
	toSizes    = mapByName(unparsed[int])
)

// unparsed is the nameParser of an argument that holds no names.
func unparsed[T any](_ *dimname.Rules, value T) (T, error) { return value, nil }

// mapByName returns the parser of a map whose keys are names. It takes the keys in sorted order, so that the same map
// always gives the same error.
func mapByName[S, T any](toValue nameParser[S, T]) nameParser[map[string]S, map[dimname.Name]T] {
	return func(rules *dimname.Rules, texts map[string]S) (map[dimname.Name]T, error) {
		parsed := make(map[dimname.Name]T, len(texts))
		for _, key := range slices.Sorted(maps.Keys(texts)) {
			name, keyErr := rules.Parse(key)
			value, valueErr := toValue(rules, texts[key])
			if err := cmp.Or(keyErr, valueErr); err != nil {
				return nil, err
			}
			parsed[name] = value
		}
		return parsed, nil
	}
}

// parsing2 wraps an operation of two arguments, so that each is parsed first.
func parsing2[S1, S2, T1, T2, R any](operation func(T1, T2) (R, error),
	parse1 nameParser[S1, T1], parse2 nameParser[S2, T2]) func(*dimname.Rules, S1, S2) (R, error) {
	return func(rules *dimname.Rules, text1 S1, text2 S2) (none R, _ error) {
		first, err1 := parse1(rules, text1)
		second, err2 := parse2(rules, text2)
		if err := cmp.Or(err1, err2); err != nil {
			return none, err
		}
		return operation(first, second)
	}
}

// parsing3 is parsing2 for three arguments.
func parsing3[S1, S2, S3, T1, T2, T3, R any](operation func(T1, T2, T3) (R, error),
	parse1 nameParser[S1, T1], parse2 nameParser[S2, T2], parse3 nameParser[S3, T3],
) func(*dimname.Rules, S1, S2, S3) (R, error) {
	return func(rules *dimname.Rules, text1 S1, text2 S2, text3 S3) (none R, _ error) {
		first, err1 := parse1(rules, text1)
		second, err2 := parse2(rules, text2)
		third, err3 := parse3(rules, text3)
		if err := cmp.Or(err1, err2, err3); err != nil {
			return none, err
		}
		return operation(first, second, third)
	}
}

func onNames[R any](use func(_, _ dimname.Name) R) func(*dimname.Rules, string, string) (R, error) {
	return parsing2(b.Pure2(use), toName, toName)
}

func describeName(name dimname.Name) parsedName {
	return parsedName{name.Kind().String(), name.String(), name.Untagged().String()}
}

func unify(first, second dimname.Name) *string {
	if name, ok := dimname.Unify(first, second); ok {
		return new(name.String())
	}
	return nil
}

func allowDigits(rules *dimname.Rules, on bool) b.None {
	rules.AllowDigits = on
	return b.None{}
}
