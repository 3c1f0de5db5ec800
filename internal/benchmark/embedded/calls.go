package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

// period is how many different records there are.
const period = 100

type record struct {
	Level  string  `json:"level"`
	Msg    string  `json:"msg"`
	Host   string  `json:"host"`
	Env    string  `json:"env"`
	Status int     `json:"status"`
	Ms     float64 `json:"ms"`
	Slow   bool    `json:"slow"`
}

func level(i int) string {
	if i%10 == 0 {
		return "debug"
	}
	return "info"
}

func newMap(i int) map[string]any {
	return map[string]any{"level": level(i), "msg": "GET /index.html", "host": "web1", "status": 200, "ms": float64(i) + .5}
}

func newStruct(i int) record {
	return record{Level: level(i), Msg: "GET /index.html", Host: "web1", Status: 200, Ms: float64(i) + .5}
}

func newBytes(i int) []byte {
	return []byte(level(i) + " web1 GET /index.html 200 12.5ms Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36")
}

var (
	luaFields = []string{`if r.level == "debug" then return false end return r`, `r.env = "prod" return r`,
		`r.slow = r.ms > 50 return r`}
	jsFields = []string{`if (r.level === "debug") return false; return r`, `r.env = "prod"; return r`,
		`r.slow = r.ms > 50; return r`}
)

// bodies has the body of each plugin's function of r, by language and shape. The shape "none" has no argument.
var bodies = map[string]map[string][]string{
	"lua": {"map": luaFields, "struct": luaFields, "none": {`return 1`}, "bytes": {
		`if r:byte(1) == 100 then return false end return r`, `if #r > 999 then return false end return r`,
		`if r:byte(2) == 0 then return false end return r`}},
	"js": {"map": jsFields, "struct": jsFields, "none": {`return 1`}, "bytes": {
		`if (r[0] === 100) return false; return r`, `if (r.length > 999) return false; return r`,
		`if (r[1] === 0) return false; return r`}},
}

var workerSetup = worker.Setup{Engines: []script.Engine{luavm.Engine(), jsvm.Engine()}}

// pipeline is one run of calls.
type pipeline struct {
	shape   string
	bodies  []string
	periods int
}

func runCalls(glue, language, shape, count string) error {
	records, err := strconv.Atoi(count)
	p := pipeline{shape, bodies[language][shape], records / period}
	switch {
	case err != nil || records < 1 || records%period != 0:
		return fmt.Errorf("the count must be a multiple of %d", period)
	case p.bodies != nil && (glue == "sennit" || glue == "worker"):
		return p.inPlugins(language, glue == "worker")
	case p.bodies != nil && glue == "bare" && language == "lua":
		return p.inBareLua()
	case p.bodies != nil && glue == "bare":
		return p.inBareJavaScript()
	}
	return errors.New(usage)
}

// send passes on each record. It prints the share that was kept and a checksum of the last period, so that runs of any
// length give the same answer.
func send[T any](p pipeline, pass func(i int) (result T, kept bool, err error)) error {
	var last []T
	total := 0
	for range p.periods {
		last = last[:0]
		for i := range period {
			result, kept, err := pass(i)
			if err != nil {
				return err
			} else if kept {
				last = append(last, result)
			}
		}
		total += len(last)
	}
	// In JSON an int equals a float, and a struct equals a pointer to it.
	text, err := json.Marshal(last)
	fmt.Printf("%v of %d kept, CRC %08x\n", float64(total)/float64(p.periods), period, crc32.ChecksumIEEE(text))
	return err
}

// inPlugins uses the default limits, which include a deadline for each call.
func (p pipeline) inPlugins(language string, inWorker bool) (err error) {
	engine, wrapper := luavm.Engine(), "return {f = function(r) %s end}"
	if language == "js" {
		engine, wrapper = jsvm.Engine(), "exports.f = function (r) { %s }"
	}
	if inWorker {
		engine = worker.Engine(engine, worker.Limits{})
	}
	files := fstest.MapFS{}
	for i, body := range p.bodies {
		files[fmt.Sprint(i, ".", language)] = &fstest.MapFile{Data: fmt.Appendf(nil, wrapper, body)}
	}
	ctx := context.Background()
	set, err := plugins.Open(ctx, files, plugins.Config{Engines: []script.Engine{engine}})
	if err != nil {
		return err
	}
	// Close waits for the workers, which adds their processor time to that of this process.
	defer func() { err = errors.Join(err, set.Close()) }()
	switch p.shape {
	case "map":
		return send(p, chain(ctx, set, newMap))
	case "struct":
		return send(p, chain(ctx, set, newStruct))
	case "bytes":
		return send(p, chain(ctx, set, newBytes))
	}
	only := set.Names()[0]
	return send(p, func(int) (int, bool, error) {
		result, err := plugins.Call[int](ctx, set, only, "f")
		return result, true, err
	})
}

func chain[T any](ctx context.Context, set *plugins.Set, create func(int) T) func(int) (T, bool, error) {
	return func(i int) (T, bool, error) { return plugins.Chain(ctx, set, "f", create(i)) }
}
