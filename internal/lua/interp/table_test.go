package interp

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	lua "github.com/yuin/gopher-lua"
)

func TestTheLinkedEngineHasTheExpectedPrivateFields(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
}

func newState() *lua.LState { return NewVM(Options{MaxDepth: 10}).State() }

// plainList is the simplest implementation of the rule for a table's length, to compare the real one with.
type plainList struct {
	items  map[int]lua.LValue
	length int
}

func (p *plainList) set(index int, value lua.LValue) {
	if value == lua.LNil {
		delete(p.items, index)
		for p.length > 0 && p.items[p.length] == nil {
			p.length--
		}
		return
	}
	p.items[index] = value
	for gap := 1; gap <= maxGap && (p.length > 0 || gap == 1); gap++ {
		if p.items[p.length+gap] != nil {
			p.length, gap = p.length+gap, 0
		}
	}
}

func (p *plainList) at(index int) lua.LValue {
	if value := p.items[index]; value != nil {
		return value
	}
	return lua.LNil
}

func TestIndexesAgreeWithAPlainModel(t *testing.T) {
	L := newState()
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		got, want := NewTable(L, 0, 0), plainList{items: map[int]lua.LValue{}}
		set := func(index int, value lua.LValue) {
			if isIndex(index) {
				SetItem(L, got, index, value)
				want.set(index, value)
			}
		}
		for phase := range 12 {
			start := []int{1, 2, want.length + 1, 1 + random.IntN(2000), 1 + random.IntN(1<<26)}[random.IntN(5)]
			stride, action := []int{1, 1, 1, -1, -1, 3, 9, 64, 65, 1009}[random.IntN(10)], random.IntN(7)
			for step := range random.IntN(700) {
				index, value := start+step*stride, lua.LNumber(step)
				switch position := 1 + random.IntN(want.length+1)/(1+step%2*want.length); {
				case action < 2:
					set(index, value)
				case action == 2:
					set(index, lua.LNil)
				case action == 3:
					set(index+20, value)
					set(index, lua.LNil)
				case action == 4:
					set(1+random.IntN(300), []lua.LValue{value, lua.LNil}[random.IntN(2)])
				case position > want.length || want.length > 1500 || step > 30:
				case action == 5:
					Insert(L, got, position, value)
					for i := want.length; i >= position; i-- {
						want.set(i+1, want.at(i))
					}
					want.set(position, value)
				default:
					if removed := Remove(L, got, position); removed != want.at(position) {
						t.Fatalf("seed %d: removed %v", seed, removed)
					}
					length := want.length
					for i := position; i < length; i++ {
						want.set(i, want.at(i+1))
					}
					want.set(length, lua.LNil)
				}
				if Length(got) != want.length {
					t.Fatalf("seed %d, phase %d, action %d: want the length %d, got %d",
						seed, phase, action, want.length, Length(got))
				}
			}
			var walked []int
			for key, value := Next(L, got, lua.LNil); key != lua.LNil; key, value = Next(L, got, key) {
				index := int(key.(lua.LNumber))
				if walked = append(walked, index); value != want.items[index] || Get(got, key) != value {
					t.Fatalf("seed %d: at %d, want %v, got %v", seed, index, want.items[index], value)
				}
			}
			if !slices.Equal(walked, slices.Sorted(maps.Keys(want.items))) {
				t.Fatalf("seed %d, phase %d: walked %d of %d keys", seed, phase, len(walked), len(want.items))
			}
		}
	}
}

func TestATraversalSeesEachKeyOnceWhateverIsDeleted(t *testing.T) {
	for seed := range uint64(300) {
		L := NewVM(Options{MaxDepth: 10, StockTables: seed%3 == 0}).State()
		random := rand.New(rand.NewPCG(seed, 2))
		got, live := NewTable(L, 0, 0), map[lua.LValue]bool{}
		if seed%3 == 1 {
			mode := NewTable(L, 0, 1)
			SetField(L, mode, "__mode", lua.LString("kv"))
			SetMetatableOf(L, got, mode)
		}
		var keys []lua.LValue
		for range 3 {
			for range random.IntN(400) {
				n := random.IntN(500)
				key := []lua.LValue{lua.LString(fmt.Sprint(n)),
					lua.LNumber(-n), lua.LNumber(n * n),
					NewTable(L, 0, 0)}[random.IntN(4)]
				Set(L, got, key, lua.LTrue)
				keys, live[key] = append(keys, key), true
			}
			unseen, eagerness := maps.Clone(live), random.IntN(12)
			remove := func(key lua.LValue) {
				Set(L, got, key, lua.LNil)
				delete(live, key)
				delete(unseen, key)
			}
			for key, _ := Next(L, got, lua.LNil); key != lua.LNil; key, _ = Next(L, got, key) {
				if !unseen[key] {
					t.Fatalf("seed %d: got %v again, or after its deletion", seed, key)
				}
				if delete(unseen, key); random.IntN(10) < eagerness {
					remove(key)
				}
				for range random.IntN(1 + eagerness*eagerness/8) {
					remove(keys[random.IntN(len(keys))])
				}
				if first, _ := Next(L, got, lua.LNil); !live[first] && len(live) > 0 {
					t.Fatalf("seed %d: the first key is %v", seed, first)
				}
			}
			if len(unseen) > 0 {
				t.Fatalf("seed %d: missed %d keys", seed, len(unseen))
			}
		}
	}
}

func TestAQueueKeepsOnlyWhatItHolds(t *testing.T) {
	L := newState()
	queue := NewTable(L, 0, 0)
	for i := 1; i <= 100_000; i++ {
		SetItem(L, queue, i+10, lua.LTrue)
		SetItem(L, queue, i, lua.LNil)
	}
	if slots, runs := cap(open(queue).array), cap(open(queue).x.far.runs); slots > 256 || runs > 4 {
		t.Errorf("it has %d slots and %d runs", slots, runs)
	}
}

func TestAnOverwrittenValueOfAFarKeyIsCollected(t *testing.T) {
	L := newState()
	sparse := NewTable(L, 0, 0)
	var old []weak.Pointer[lua.LTable]
	for i := 1; i <= 2000; i++ {
		value := NewTable(L, 0, 0)
		old = append(old, weak.Make(value))
		SetItem(L, sparse, i*1000, value)
	}
	for i := 1; i <= 2000; i++ {
		SetItem(L, sparse, i*1000, lua.LTrue)
	}
	runtime.GC()
	if i := slices.IndexFunc(old, func(p weak.Pointer[lua.LTable]) bool { return p.Value() != nil }); i >= 0 {
		t.Errorf("value %d is still held", i+1)
	}
	runtime.KeepAlive(sparse)
}

func TestAQueueWithAFarKeyIsNotCopiedAtEachRemoval(t *testing.T) {
	const length, farKey = 1000, 10_000_000
	L := newState()
	queue := NewTable(L, 0, 0)
	SetItem(L, queue, farKey, lua.LTrue)
	for i := 1; i <= length; i++ {
		SetItem(L, queue, i, lua.LNumber(i))
	}
	for i := 1; i <= length/2; i++ {
		second := &open(queue).array[1]
		if removed := Remove(L, queue, 1); removed != lua.LNumber(i) || &open(queue).array[0] != second {
			t.Fatalf("removal %d gave %v, or moved the other items", i, removed)
		}
	}
	if Length(queue) != length/2 || Item(queue, farKey) != lua.LTrue {
		t.Errorf("the length is %d, and the far key holds %v", Length(queue), Item(queue, farKey))
	}
}

func TestKeysOfEveryKindAgreeWithAGoMap(t *testing.T) {
	for seed := range uint64(100) {
		random, L := rand.New(rand.NewPCG(seed, 3)), NewVM(Options{MaxDepth: 10, StockTables: seed%4 == 0}).State()
		got, want := NewTable(L, 0, random.IntN(12)), map[lua.LValue]lua.LValue{}
		keys := []lua.LValue{lua.LTrue, lua.LFalse, L, L.NewUserData(), L.NewFunction(nil), make(lua.LChannel), got}
		for n := range 1 + random.IntN(1<<random.IntN(9)) {
			keys = append(keys, lua.LString(strings.Repeat("k", n%20)+fmt.Sprint(n)), lua.LNumber(-n), lua.LNumber(n)+0.5)
		}
		for step := range 3000 {
			key := keys[random.IntN(len(keys))]
			if want[key] = lua.LNumber(step); random.IntN(3000) < step {
				delete(want, key)
			}
			Set(L, got, key, cmp.Or(want[key], lua.LNil))
			if key = keys[random.IntN(len(keys))]; Get(got, key) != cmp.Or(want[key], lua.LNil) {
				t.Fatalf("seed %d: %v has %v, want %v", seed, key, Get(got, key), want[key])
			}
			if step%100 == 0 && !maps.Equal(maps.Collect(Pairs(got)), want) {
				t.Fatalf("seed %d: the pairs differ at step %d", seed, step)
			}
		}
	}
}

func TestKeysThatComeAndGoTakeNoMoreRoom(t *testing.T) {
	L := newState()
	cache := NewTable(L, 0, 0)
	for i := range 100_000 {
		SetField(L, cache, fmt.Sprint(i+20), lua.LTrue)
		SetField(L, cache, fmt.Sprint(i), lua.LNil)
	}
	if room := cap(open(cache).entries); room > 64 {
		t.Errorf("it has room for %d keys", room)
	}
}

// Go may collect between a library function's look at the length and its change to the list.
func TestAWeakListKeepsItsLengthUntilItIsChanged(*testing.T) {
	for _, change := range []func(*lua.LTable){
		func(list *lua.LTable) { Insert(NewVM(Options{}).State(), list, 3, lua.LTrue) },
		func(list *lua.LTable) { Remove(NewVM(Options{}).State(), list, 3) },
	} {
		list, metatable := newTable(0, 0), newTable(0, 1)
		metatable.set(modeName.value(), stringValue("v"))
		new(VM).setMetatable(list, metatable)
		items := []*table{newTable(0, 0), newTable(0, 0), newTable(0, 0)}
		for i, item := range items {
			list.set(number(float64(i+1)), item.value())
		}
		runtime.KeepAlive(items)
		runtime.GC()
		list.weak().sweptAt--
		change(list.public()) // it must not panic
	}
}
