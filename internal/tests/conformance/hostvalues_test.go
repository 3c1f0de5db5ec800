package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

type (
	hostAddress struct{ City string }
	hostAudit   struct{ CreatedBy string }
	hostUser    struct {
		hostAudit
		UserID  int
		Email   string `json:"e_mail,omitempty"`
		Secret  string `json:"-"`
		Home    hostAddress
		Work    *hostAddress
		Tags    []string
		Scores  map[string]float64
		Created time.Time
	}
	hostLink    struct{ Next *hostLink }
	hostTally   struct{ Count int }
	hostPoint   struct{ X, Y float64 }
	hostAccount struct {
		sync.Mutex
		OwnerName string
		Balance   int
		Visits    hostTally
		Home      hostAddress
	}
)

var errOverdrawn = errors.New("overdrawn")

func (t *hostTally) Bump()        { t.Count++ }
func (p hostPoint) Norm() float64 { return math.Hypot(p.X, p.Y) }

func (a *hostAccount) TakeOut(_ context.Context, amount int) (int, error) {
	if amount > a.Balance {
		return 0, fmt.Errorf("taking %d: %w", amount, errOverdrawn)
	}
	a.Balance -= amount
	return a.Balance, nil
}

func unchanged[T any](x T) T { return x }

func evaluates(want any, lua, js string) Case { return Case{Source: both(lua, js), Want: want} }

func raises(code fault.Code, message, lua, js string) Case {
	return Case{Source: both(lua, js), Code: code, Message: message}
}

func runGlobals(t *testing.T, globals map[string]any, cases ...Case) {
	t.Helper()
	scripttest.Run(t, everyEngine, script.Config{Globals: globals, MaxBytes: 4 << 20}, cases...)
}

func TestHostFunctions(t *testing.T) {
	runGlobals(t, map[string]any{
		"rep":   strings.Repeat,
		"timed": func(ctx context.Context) bool { _, ok := ctx.Deadline(); return ok },
		"join": func(_ context.Context, sep string, parts ...string) (string, error) {
			return strings.Join(parts, sep), nil
		},
		"sprintf": fmt.Sprintf,
		"fail":    func() error { return errOverdrawn },
		"pass":    func() error { return nil },
		"maybe":   func(n *int) bool { return n == nil },
		"small":   unchanged[int8],
		"single":  unchanged[float32],
	},
		gives("abab", "rep", "ab", 2),
		gives(true, "timed"),
		gives("", "join", "-"),
		gives("a-b", "join", "-", "a", "b"),
		gives("1 x true", "sprintf", "%v %v %v", 1, "x", true),
		gives(nil, "pass"),
		gives(true, "maybe"),
		gives(false, "maybe", 0),
		gives(-128, "small", -128),
		fails(fault.Argument, "from -128 to 127", "small", 128),
		fails(fault.Argument, "too large", "single", 1e39),
		fails(fault.Argument, "expected an integer", "rep", "ab", "2"),
		fails(fault.Argument, "expected an integer", "rep", "ab", 1.5),
		fails(fault.Argument, "expected an integer", "rep", "ab"),
		fails(fault.Argument, "rep", "rep", "ab", 1, 2),
		fails(fault.Argument, "argument 3", "join", "-", "a", 1),
		fails(fault.Host, "overdrawn", "fail"),
		fails(fault.Panic, "negative", "rep", "ab", -1),
		evaluates("host", `select(2, pcall(fail)).code`, `try { fail() } catch (e) { e.code }`),
	)
}

func TestUnusableGlobalsAreRefusedAtTheStart(t *testing.T) {
	for _, engine := range engines {
		for _, value := range list(make(chan int), strings.Cut, map[float64]int{1: 1}) {
			_, err := script.New(engine, script.Config{Globals: map[string]any{"odd": value}})
			if err == nil || !strings.Contains(err.Error(), "odd") {
				t.Errorf("%s: %T: got %v", engine.Name(), value, err)
			}
		}
	}
}

func TestHostData(t *testing.T) {
	user := hostUser{hostAudit: hostAudit{"root"}, UserID: 7, Email: "a@b", Secret: "s", Home: hostAddress{"Oslo"},
		Created: time.Unix(1, 5).UTC()}
	runGlobals(t, map[string]any{
		"user": user, "pointer": &user, "same": func(u hostUser) bool {
			return u.UserID == 7 &&
				u.Created.Equal(user.Created)
		},
		"when": unchanged[time.Time], "data": unchanged[[]byte], "pair": unchanged[[2]int], "grid": unchanged[[][]int],
		"counts": unchanged[map[string]int], "byid": unchanged[map[int]string], "anything": unchanged[any],
	},
		evaluates(list(7, "a@b", "root", "Oslo", "1970-01-01T00:00:01.000000005Z"),
			`{user.user_id, user.e_mail, user.created_by, pointer.home.city, user.created}`,
			`[user.userId, user.e_mail, user.createdBy, pointer.home.city, user.created]`),
		evaluates(true, `user.secret == nil and user.work == nil and #user.tags == 0`,
			`user.secret === undefined && user.work === null && user.tags.length === 0`),
		evaluates(true, `same(user)`, `same(user)`),
		evaluates(7, `user.user_id = 8; return pointer.user_id`, `user.userId = 8; pointer.userId`),
		raises(fault.Argument, `did you mean "tags"`, `same{tag = {}}`, `same({tag: []})`),
		raises(fault.Argument, `"secret"`, `same{secret = "x"}`, `same({secret: "x"})`),
		raises(fault.Argument, `key "home": key "city": expected a string`, `same{home = {city = 1}}`,
			`same({home: {city: 1}})`),
		gives("2024-02-29T12:00:00+01:00", "when", "2024-02-29T12:00:00+01:00"),
		fails(fault.Argument, "not a time.Time", "when", "yesterday"),
		gives("\x00\xff", "data", []byte{0, 255}),
		gives("é", "data", "é"),
		gives([]int{1, 2}, "pair", []int{1, 2}),
		fails(fault.Argument, "2 items", "pair", []int{1}),
		gives([][]int{{1}, {}}, "grid", [][]int{{1}, nil}),
		gives(map[string]int{"a_b": 1, "__proto__": 2}, "counts", map[string]int{"a_b": 1, "__proto__": 2}),
		gives(map[string]int{}, "counts", map[string]int{}),
		gives(map[string]string{"-3": "x"}, "byid", map[int]string{-3: "x"}),
		gives(list(1, nil, "x"), "anything", list(1, nil, "x")),
		raises(fault.Argument, "", `grid{{1}, extra = 2}`, `grid([[1, , 2]])`),
		raises(fault.Argument, "", `anything{1, nil, 3, x = 1}`, `counts(new Set(["a"]))`),
	)
}

func TestHostObjects(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, _ func(lua, js string) string) {
		account := &hostAccount{OwnerName: "Ada", Balance: 10}
		globals := map[string]any{"account": account, "point": hostPoint{3, 4},
			"ours": func(a *hostAccount) bool { return a == account }, "norm": hostPoint.Norm}
		scripttest.Run(t, []script.Engine{engine}, script.Config{Globals: globals, Modules: std.Modules()},
			evaluates(7, `account:take_out(3)`, `account.takeOut(3)`),
			evaluates("Bo", `account.owner_name = "Bo"; return account.owner_name`,
				`account.ownerName = "Bo"; account.ownerName`),
			evaluates(2, `account.visits:bump(); account.visits:bump(); return account.visits.count`,
				`account.visits.bump(); account.visits.bump(); account.visits.count`),
			evaluates("Rome", `account.home.city = "Rome"; return account.home.city`,
				`account.home.city = "Rome"; account.home.city`),
			evaluates(true, `ours(account) and account.lock == nil`, `ours(account) && account.lock === undefined`),
			evaluates(list(5, 5, 3), `{point:norm(), norm(point), point.x}`, `[point.norm(), norm(point), point.x]`),
			evaluates(list(`{"city":"Rome"}`, `{"x":3,"y":4}`), `{json.encode(account.home), json.encode(point)}`,
				`[json.encode(account.home), JSON.stringify(point)]`),
			raises(fault.Host, "overdrawn", `account:take_out(30)`, `account.takeOut(30)`),
			raises(fault.Argument, "balance", `account.balance = "x"`, `account.balance = "x"`),
			raises(fault.Argument, "balance", `account.balanse = 1`, `account.balanse = 1`),
			raises(fault.Argument, "take", `account.take_out(3)`, `account.takeOut.call(point, 3)`),
			raises(fault.Argument, "", `ours(point)`, `ours(point)`),
		)
		if account.Balance != 7 || account.OwnerName != "Bo" || account.Visits.Count != 2 || account.Home.City != "Rome" {
			t.Errorf("the host sees %+v", account)
		}
	})
}

func TestWideIntegersAreNeverRounded(t *testing.T) {
	runGlobals(t, map[string]any{
		"signed": unchanged[int64], "unsigned": unchanged[uint64], "word": unchanged[uint], "float": unchanged[float64],
		"big": (*big.Int).String, "exact": int64(1<<53 - 1), "past": int64(1 << 53), "lowest": int64(math.MinInt64),
		"highest": uint64(math.MaxUint64),
	},
		evaluates(true, `signed(exact) == 2^53 - 1`, `signed(exact) === 2**53 - 1`),
		evaluates(true, `signed(past) == "9007199254740992"`, `signed(past) === 2n**53n`),
		evaluates(true, `signed(lowest) == "-9223372036854775808"`, `signed(lowest) === -(2n**63n)`),
		evaluates(true, `unsigned(highest) == "18446744073709551615"`, `unsigned(highest) === 2n**64n - 1n`),
		evaluates(true, `word(highest) == highest and word(1) == 1`, `word(highest) === highest && word(1) === 1`),
		evaluates(true, `unsigned(1) == "1"`, `unsigned(1) === 1n`),
		evaluates(list("5", "18446744073709551615"), `{big(5), big(highest)}`, `[big(5), big(highest)]`),
		fails(fault.Argument, "past 2^53", "big", float64(1<<53)),
		fails(fault.Argument, "past 2^53", "signed", float64(1<<53)),
		fails(fault.Argument, "past 2^53", "unsigned", float64(1<<60)),
		fails(fault.Argument, "from 0", "unsigned", -1),
		fails(fault.Argument, "from 0", "word", -1),
		fails(fault.Argument, "to 9223372036854775807", "signed", uint64(1<<63)),
		fails(fault.Argument, "expected a number", "float", int64(1<<53+1)),
		fails(fault.Argument, "expected an integer", "signed", math.NaN()),
	)
}

func TestConversionIsBounded(t *testing.T) {
	ring, loop := &hostLink{}, map[string]any{}
	ring.Next, loop["self"] = ring, loop
	var chain *hostLink
	for range 5000 {
		chain = &hostLink{chain}
	}
	doubled := list(1)
	for range 60 {
		doubled = list(doubled, doubled)
	}
	runGlobals(t, map[string]any{
		"take": func(any) {}, "link": func(*hostLink) {},
		"ring": func() any { return ring }, "loop": func() any { return loop },
		"chain": func() any { return chain }, "doubled": func() any { return doubled },
		"wordy": func() []string {
			words, word := make([]string, 1000), strings.Repeat("é", 1<<16)
			for i := range words {
				words[i] = word
			}
			return words
		},
	},
		fails(fault.Argument, "contains itself", "ring"),
		fails(fault.Argument, "contains itself", "loop"),
		fails(fault.Limit, "nested", "chain"),
		fails(fault.Limit, "", "doubled"),
		fails(fault.Limit, "", "wordy"),
		evaluates(nil, `local t = {1}; take{t, t}`, `{ const t = [1]; take([t, t]) }`),
		raises(fault.Argument, "contains itself", `local t = {}; t[1] = t; take(t)`, `{ const t = []; t[0] = t; take(t) }`),
		raises(fault.Argument, "contains itself", `local t = {}; t.next = t; link(t)`,
			`{ const t = {}; t.next = t; link(t) }`),
		raises(fault.Limit, "nested", `local t = {}; for _ = 1, 5000 do t = {next = t} end; link(t)`,
			`{ let t = {}; for (let i = 0; i < 5000; i++) t = {next: t}; link(t) }`),
		raises(fault.Limit, "", `local t = {}; for _ = 1, 60 do t = {t, t} end; take(t)`,
			`{ let t = []; for (let i = 0; i < 60; i++) t = [t, t]; take(t) }`),
		raises(fault.Limit, "", ``, `take(new Array(2**32 - 1))`),
	)
}

func TestStructsSurviveACall(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{})
		if err := vm.Run(t.Context(), "echo",
			pick(`return {echo = function(x) return x end}`, `exports.echo = x => x`)); err != nil {
			t.Fatal(err)
		}
		want := []*hostUser{nil, {
			hostAudit{"root"}, math.MaxInt/2 + 2, "a@b", "", hostAddress{"Oslo"}, &hostAddress{"Rome"},
			[]string{"x"}, map[string]float64{"a_b": 0.5}, time.Unix(1, 5).UTC(),
		}}
		if got, err := script.Call[[]*hostUser](t.Context(), vm, "echo", want); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
		if got, err := script.Call[hostPoint](t.Context(), vm, "echo", hostPoint{1, 2}); err != nil ||
			got != (hostPoint{1, 2}) {
			t.Errorf("got %+v, %v", got, err)
		}
		if got, err := script.Call[hostAddress](t.Context(), vm, "echo", nil); err == nil {
			t.Errorf("no answer became %+v", got)
		}
	})
}

type hostMoney struct{ cents int }

func (t *hostTally) String() string           { return fmt.Sprint(t.Count, " so far") }
func (t *hostTally) Lookup(string) (int, int) { return t.Count, 0 }

func TestNothingOfAStructIsLostSilently(t *testing.T) {
	runGlobals(t, map[string]any{"price": hostMoney{250}, "cents": func(m hostMoney) int { return m.cents },
		"tally": &hostTally{2}},
		evaluates(250, `cents(price)`, `cents(price)`),
		evaluates("2 so far", `tally:string()`, `tally.string()`),
		raises(fault.Argument, "more than one result", `tally:lookup("a")`, `tally.lookup("a")`),
	)
}
