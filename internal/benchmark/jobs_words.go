package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
)

var wordJobs = []job{
	{title: "`text.fields` and a count of words", peer: "Python", goals: [2]float64{1, 2.5}, small: 1e3, large: 300e3,
		prepare: func(b *bench, sennit string, size int) (trial, error) {
			path := filepath.Join(b.scratch, "prose.txt")
			t, err := b.besidePython(sennit, "count_words", path)
			t.input = fmt.Sprintf("%d lines", size)
			return t, cmp.Or(err, writeLines(path, "", size, func(random *rand.Rand) string {
				return sentence(random, 4+random.IntN(16))
			}))
		}},
	{title: "`dims.unify` in a loop", peer: "a Python function", goals: [2]float64{1.2, 2.5}, small: 1e3, large: 3e6,
		prepare: func(b *bench, sennit string, size int) (trial, error) {
			t, err := b.besidePython(sennit, "unify_names", strconv.Itoa(size))
			t.input = fmt.Sprintf("%d pairs", size)
			return t, err
		}},
}

// besidePython runs the scripts of one name in Lua, JavaScript and Python.
func (b *bench) besidePython(sennit, name string, args ...string) (trial, error) {
	python, err := b.peer("data/bin/python")
	return trial{sides: []contender{
		printing("Lua", append([]string{sennit, b.script(name + ".lua")}, args...)...),
		printing("JavaScript", append([]string{sennit, b.script(name + ".js")}, args...)...),
		printing("Python", append([]string{python, b.pythonScript(name + ".py")}, args...)...),
	}}, err
}

// sentence has words of a vocabulary of 30,000, of which a few are most frequent, as in prose.
func sentence(random *rand.Rand, length int) string {
	words := make([]string, length)
	for i := range words {
		words[i] = "w" + strconv.FormatInt(int64(random.IntN(1+random.IntN(1+random.IntN(30e3))))*7919, 36)
	}
	return strings.Join(words, " ")
}
