package conformance

import (
	"io"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

type countdown struct {
	left int
	open *int
}

func (c *countdown) Close() error { *c.open--; return nil }

func (c *countdown) Next() (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	c.left--
	return c.left + 1, nil
}

func declaredModule() bindings.Module {
	type visit struct {
		city  string
		count *int
	}
	fields := []bindings.Field[visit]{
		bindings.NewField("city_name", "", bindings.String, func(v *visit) *string { return &v.city }),
		bindings.NewField("count", "", bindings.Optional(bindings.Int), func(v *visit) **int { return &v.count }),
	}
	record, either, user := bindings.Record("Visit", fields...), bindings.OneOf(bindings.Int, bindings.Strings),
		bindings.Of[hostUser]()
	builder := bindings.Handle("Builder", "", func(self bindings.Param[*strings.Builder]) []bindings.Member {
		return []bindings.Member{bindings.Func2("add_text", "", (*strings.Builder).WriteString, self,
			bindings.String.Arg("s"), bindings.Int)}
	})
	open := bindings.State[int]()
	return bindings.NewModule("host", "",
		bindings.Const("max_size", "", bindings.Int, 3),
		bindings.Func1("record", "", bindings.Pure1(unchanged[visit]), record.Arg("visit"), record),
		bindings.Func1("options", "", bindings.Pure1(unchanged[visit]),
			bindings.Options("VisitOptions", fields...).Arg("options"), record),
		bindings.Func1("either", "", bindings.Pure1(unchanged[bindings.Either[int, []string]]), either.Arg("x"), either),
		bindings.Func1("id", "", bindings.Pure1(func(u hostUser) int { return u.UserID }), user.Arg("user"), bindings.Int),
		bindings.Func0("builder", "", func() (*strings.Builder, error) { return new(strings.Builder), nil }, builder),
		bindings.Func1("built", "", bindings.Pure1((*strings.Builder).String), builder.Arg("builder"), bindings.String),
		bindings.Func2("countdown", "",
			bindings.Pure2(func(open *int, from int) *countdown { *open++; return &countdown{from, open} }),
			open, bindings.Int.Arg("from").Or(3), bindings.Iterator[int, *countdown]("Countdown", "", bindings.Int, nil)),
		bindings.Func1("open", "", bindings.Pure1(func(open *int) int { return *open }), open, bindings.Int),
		bindings.Func1("visit", "", func(f func(visit) (string, error)) (string, error) { return f(visit{city: "Oslo"}) },
			bindings.Callback(record, bindings.String).Arg("f"), bindings.String),
	)
}

func TestAHostsDeclaredModule(t *testing.T) {
	scripttest.Run(t, everyEngine, script.Config{Modules: []bindings.Module{declaredModule()}},
		evaluates(3, `require("sennit.host").max_size`, `require("sennit/host").maxSize`),
		gives(Fields{"city_name": "Oslo", "count": 2}, "host.record", Fields{"city_name": "Oslo", "count": 2}),
		fails(fault.Argument, "is missing", "host.record", Fields{"count": 2}),
		gives(Fields{"city_name": ""}, "host.options"),
		fails(fault.Argument, `did you mean "count"`, "host.options", Fields{"cont": 2}),
		gives(1, "host.either", 1),
		gives(list("a"), "host.either", list("a")),
		fails(fault.Argument, "an integer or a list", "host.either", true),
		gives(7, "host.id", hostUser{UserID: 7}),
		evaluates("ab", `local b = host.builder(); b:add_text("ab"); return host.built(b)`,
			`{ const b = host.builder(); b.addText("ab"); host.built(b) }`),
		evaluates(list(3, 2, 1), `local all = {}; for n in host.countdown() do all[#all + 1] = n end; return all`,
			`[...host.countdown()]`),
		gives(0, "host.open"),
		raises(fault.Argument, "expected a Builder", `held = host.countdown(); host.built(held)`,
			`var held = host.countdown(); host.built(held)`),
		gives(1, "host.open"),
		evaluates(0, `held:close(); held:close(); return host.open()`, `held.close(); held.close(); host.open()`),
		evaluates("Oslo", `host.visit(function(v) return v.city_name end)`, `host.visit(v => v.cityName)`),
		raises(script.Runtime, "no way", `host.visit(function() error("no way") end)`,
			`host.visit(() => { throw new Error("no way") })`),
	)
}
