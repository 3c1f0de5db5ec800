package std

import (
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

func onNames[R any](use func(_, _ dimname.Name) R) func(*dimname.Rules, string, string) (R, error) {
	return func(rules *dimname.Rules, firstText, secondText string) (result R, err error) {
		first, err := rules.Parse(firstText)
		if err != nil {
			return result, err
		}
		second, err := rules.Parse(secondText)
		return use(first, second), err
	}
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
