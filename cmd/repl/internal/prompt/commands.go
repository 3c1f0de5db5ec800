package prompt

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/script"
)

var commands = []struct{ name, argument, doc string }{
	{"help", "[NAME]", "describe a module or function"},
	{"lua", "", "switch to Lua; both languages keep their variables"},
	{"js", "", "switch to JavaScript"},
	{"load", "FILE", "run a file as if it had been typed"},
	{"save", "FILE", "write this language's successful entries to a file"},
	{"time", "[CODE]", "time some code, or turn timing of every entry on or off"},
	{"exit", "", "leave; so does Ctrl-D"},
}

const keys = `Tab completes, Up recalls, Ctrl-R searches, Ctrl-C cancels. _ is the last value.`

// A command starts with a dot and a letter, which no statement of either language does.
var commandPattern = regexp.MustCompile(`(?s)^\s*\.([a-zA-Z]+)(?:\s+(.*))?$`)

func splitCommand(source string) (name, argument string, ok bool) {
	if parts := commandPattern.FindStringSubmatch(source); parts != nil {
		return parts[1], parts[2], true
	}
	return "", "", false
}

func (s *session) command(name, argument string) error {
	argument = strings.TrimSpace(argument)
	switch {
	case name == "exit":
		return io.EOF
	case name == "lua":
		return s.switchTo(s.lua)
	case name == "js":
		return s.switchTo(s.js)
	case name == "help":
		return s.help(argument)
	case name == "time" && argument != "":
		return s.evaluate(s.current, "", argument, true)
	case name == "time":
		s.timing = !s.timing
		fmt.Fprintln(os.Stderr, "timing is", map[bool]string{true: "on", false: "off"}[s.timing])
		return nil
	case (name == "load" || name == "save") && argument == "":
		return fmt.Errorf("give a file: .%s FILE", name)
	case name == "load":
		return s.load(strings.Trim(argument, `"'`))
	case name == "save":
		return s.current.save(strings.Trim(argument, `"'`))
	}
	var names []string
	for _, known := range commands {
		names = append(names, known.name)
	}
	if nearest, found := fault.Nearest(name, names); found {
		return fmt.Errorf("there is no command .%s; did you mean .%s?", name, nearest)
	}
	return fmt.Errorf("there is no command .%s; .help lists them", name)
}

func (s *session) switchTo(l *language) error {
	err := l.start(s.Script)
	if err == nil {
		s.current = l
	}
	return err
}

func (s *session) help(name string) error {
	if name != "" {
		page, err := Help(s.current.spelling, name)
		fmt.Print(page)
		return err
	}
	for _, known := range commands {
		fmt.Printf("  %-13s %s\n", "."+known.name+" "+known.argument, known.doc)
	}
	fmt.Print("\n", keys, "\n\n", HelpOverview(s.current.spelling))
	return nil
}

// load switches to the file's language, where what it defines can be used.
func (s *session) load(path string) error {
	source, err := files.Access{All: true}.ReadBytes(path, 0)
	for _, l := range []*language{s.lua, s.js} {
		if err == nil && slices.Contains(l.engine.Extensions(), strings.ToLower(filepath.Ext(path))) {
			err = s.switchTo(l)
		}
	}
	if err != nil {
		return err
	}
	return s.evaluate(s.current, path, strings.TrimPrefix(string(source), "\ufeff"), s.timing)
}

func (l *language) save(path string) error {
	writer, err := files.Access{All: true}.Create(path, files.WriteOptions{Raw: true})
	if err != nil {
		return err
	}
	_, err = io.WriteString(writer, l.asScript())
	if err = cmp.Or(err, writer.Close()); err == nil {
		fmt.Fprintf(os.Stderr, "saved %d entries\n", len(l.entered))
	}
	return err
}

var leadingDeclaration = regexp.MustCompile(`^\s*(const|let)\b`)

// asScript joins the entries into one file. If JavaScript entries declared a name twice, it uses var, which
// alone allows that in a file.
func (l *language) asScript() string {
	var exact, relaxed strings.Builder
	for _, entry := range l.entered {
		statement := l.asStatement(strings.TrimRight(entry, " \t\r\n")) + "\n"
		exact.WriteString(statement)
		relaxed.WriteString(leadingDeclaration.ReplaceAllString(statement, "var"))
	}
	if l.isMalformed(exact.String()) {
		return relaxed.String()
	}
	return exact.String()
}

func (l *language) isMalformed(source string) bool {
	_, err := script.Compile(l.engine, "entry"+l.engine.Extensions()[0], source)
	failure, ok := errors.AsType[*script.Error](err)
	return ok && failure.Code == script.Syntax
}

// asStatement rewrites an entry for a file, where it must not be a bare value or run into the next entry.
func (l *language) asStatement(entry string) string {
	tokens := l.scan(entry)
	if len(tokens) > 0 && entry[:tokens[0].end] == "return" {
		entry = strings.TrimSpace(entry[tokens[0].end:])
	}
	if l.isMalformed(entry) {
		entry = "_ = " + entry
	}
	tokens = l.scan(entry)
	if strings.HasSuffix(entry, ";") || len(tokens) > 0 && tokens[len(tokens)-1].kind == comment {
		return entry
	}
	return entry + ";"
}
