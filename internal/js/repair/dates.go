package repair

import (
	"math"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// This file repairs how Date reads a local time that a change of the clocks skips or repeats. goja uses Go's time.Date,
// which may take either offset for it, but the language always takes the offset from before the change:
// https://tc39.es/ecma262/#sec-utc-t
//
// goja still does the work, and only a result near such a change is worked out again.

type native = func(goja.FunctionCall) goja.Value

// day is in milliseconds, as all times here are. No zone is a day away from UTC, and none has changed by more.
const day = 24 * 60 * 60 * 1000

func offsetAt(moment float64) float64 {
	_, seconds := time.UnixMilli(int64(moment)).Zone()
	return float64(seconds) * 1000
}

func isNearChange(moment float64) bool {
	return !math.IsNaN(moment) && offsetAt(moment-2*day) != offsetAt(moment+2*day)
}

// localToUTC returns the moment at which local clocks show a time. The time is given as the moment at which a clock in
// UTC shows it.
func localToUTC(local float64) float64 {
	before, after := offsetAt(local-day), offsetAt(local+day)
	if offsetAt(local-before) != before && offsetAt(local-after) == after {
		return local - after
	}
	return local - before
}

// dateRepairs holds Date's stock functions, so that it does not matter if a script replaces them.
type dateRepairs struct {
	vm                           *goja.Runtime
	construct                    private.Construct
	parse, utc, getTime, setTime native
}

// setters has the part of each setter's name after "set", and how many arguments it takes.
var setters = map[string]int{
	"FullYear": 3, "Month": 2, "Date": 1, "Hours": 4, "Minutes": 3, "Seconds": 2, "Milliseconds": 1,
}

// Dates wraps Date's constructor, Date.parse and the setters of local time. It must be called before a script uses them.
func Dates(vm *goja.Runtime) {
	class := vm.GlobalObject().Get("Date").(*goja.Object)
	prototype := class.Get("prototype").(*goja.Object)
	body := func(owner *goja.Object, name string) *native { return private.BodyOf(owner.Get(name).(*goja.Object)) }
	r := &dateRepairs{
		vm: vm, construct: *private.ConstructOf(class), parse: *body(class, "parse"), utc: *body(class, "UTC"),
		getTime: *body(prototype, "getTime"), setTime: *body(prototype, "setTime"),
	}
	*private.ConstructOf(class) = r.newDate
	*body(class, "parse") = func(call goja.FunctionCall) goja.Value {
		text := realm.Text(vm, call.Argument(0))
		return vm.ToValue(r.parsed(text, r.call(r.parse, nil, text)))
	}
	for part, count := range setters {
		local := body(prototype, "set"+part)
		*local = r.setter(*local, *body(prototype, "setUTC"+part), count, part == "FullYear")
	}
	if prototype.Get("setYear") != nil {
		setYear, inUTC := body(prototype, "setYear"), *body(prototype, "setUTCFullYear")
		*setYear = r.setter(*setYear, func(call goja.FunctionCall) goja.Value {
			year := math.Trunc(call.Argument(0).ToFloat())
			if 0 <= year && year <= 99 {
				year += 1900
			}
			return vm.ToValue(r.call(inUTC, call.This, vm.ToValue(year)))
		}, 1, true)
	}
}

func (r *dateRepairs) call(function native, this goja.Value, args ...goja.Value) float64 {
	return function(goja.FunctionCall{This: this, Arguments: args}).ToFloat()
}

func isObject(value goja.Value) bool {
	_, ok := value.(*goja.Object)
	return ok
}

// numbers converts the first arguments, so that they can be used twice without running script code twice.
func numbers(args []goja.Value, count int) []goja.Value {
	args = args[:min(len(args), count)]
	if slices.ContainsFunc(args, isObject) {
		args = slices.Clone(args)
		for i, arg := range args {
			args[i] = arg.ToNumber()
		}
	}
	return args
}

func (r *dateRepairs) newDate(args []goja.Value, newTarget *goja.Object) *goja.Object {
	const parts = 7
	if len(args) > 1 {
		args = numbers(args, parts)
	}
	date := r.construct(args, newTarget)
	if len(args) == 1 && goja.IsString(args[0]) {
		r.call(r.setTime, date, r.vm.ToValue(r.parsed(args[0].(goja.String), r.call(r.getTime, date))))
	} else if len(args) > 1 && isNearChange(r.call(r.getTime, date)) {
		r.call(r.setTime, date, r.vm.ToValue(localToUTC(r.call(r.utc, nil, args...))))
	}
	return date
}

// setter wraps the stock setter local, given the matching setter for UTC and the number of its arguments. revives says
// that it also works on an invalid date, as setFullYear does.
func (r *dateRepairs) setter(local, inUTC native, count int, revives bool) native {
	return func(call goja.FunctionCall) goja.Value {
		date, ok := call.This.(*goja.Object)
		if !ok || date.ClassName() != "Date" {
			return local(call) // which refuses it
		}
		old := r.getTime(call)
		args := numbers(call.Arguments, count)
		if goja.IsNaN(old) && !revives {
			r.call(inUTC, r.construct([]goja.Value{old}, nil), args...) // which refuses a symbol or a BigInt
			return old
		}
		r.call(r.setTime, date, old) // converting an argument may have changed it
		result := local(goja.FunctionCall{This: date, Arguments: args})
		if !isNearChange(result.ToFloat()) {
			return result
		}
		if !goja.IsNaN(old) {
			old = r.vm.ToValue(old.ToFloat() + offsetAt(old.ToFloat()))
		}
		r.call(r.setTime, date, old)
		return r.vm.ToValue(r.call(r.setTime, date, r.vm.ToValue(localToUTC(r.call(inUTC, date, args...)))))
	}
}

var (
	comment  = textutil.LazyRegexp(`\([^)]*\)?`)
	dateOnly = textutil.LazyRegexp(`^([+-]\d\d)?\d{4}(-\d\d){0,2}$`)
	zone     = textutil.LazyRegexp(`(?i)(^|[^a-z])(z|utc?|gmt|[ecmp][sd]t)($|[^a-z])|:[\d.]+\s*([ap]m\s*)?[+-]\d`)
)

// parsed corrects the moment that goja has read from a text. Only a text that has a time and names no zone is in local
// time. It is parsed again as UTC, to learn what time it shows.
func (r *dateRepairs) parsed(text goja.String, moment float64) float64 {
	if !isNearChange(moment) {
		return moment
	}
	plain := comment().ReplaceAllString(text.String(), " ")
	if dateOnly().MatchString(text.String()) || zone().MatchString(plain) {
		return moment
	}
	for _, suffix := range []string{"Z", " UTC"} {
		if local := r.call(r.parse, nil, r.vm.ToValue(plain+suffix)); math.Abs(local-moment) < day {
			return localToUTC(local)
		}
	}
	return moment
}
