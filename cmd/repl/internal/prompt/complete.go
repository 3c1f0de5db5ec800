package prompt

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reeflective/readline"

	"github.com/sennit/sennit/core/fault"
)

// choices are the words that could replace the one being typed.
type choices struct {
	typed string
	words []readline.Completion
}

func (c *choices) offer(word, description string) {
	if strings.HasPrefix(word, c.typed) && fault.Printable(word) == word {
		c.words = append(c.words, readline.Completion{Value: word, Display: word, Description: description})
	}
}

func (s *session) complete(line []rune, cursor int) readline.Completions {
	c := s.choicesAfter(string(line[:cursor]))
	if c.typed == "" && cursor > 0 && line[cursor-1] != ' ' {
		// Without a prefix, the editor would replace everything since the last space.
		c.typed = string(line[cursor-1])
		for i := range c.words {
			c.words[i].Value = c.typed + c.words[i].Value
		}
	}
	completions := readline.CompleteRaw(c.words).DisplayList()
	if !slices.ContainsFunc(c.words, func(word readline.Completion) bool { return word.Description != "" }) {
		completions = readline.CompleteRaw(c.words)
	}
	completions.PREFIX = c.typed
	return completions
}

func (s *session) choicesAfter(before string) (c choices) {
	command, argument, isCommand := splitCommand(before)
	switch {
	case before == "." || isCommand && !strings.Contains(before, " "):
		c.typed = before
		for _, known := range commands {
			c.offer("."+known.name, known.doc)
		}
	case command == "load" || command == "save":
		c = paths(argument)
	case command == "help":
		c.typed = argument
		for _, topic := range slices.Sorted(maps.Keys(s.current.topics)) {
			c.offer(topic, "")
		}
	case isCommand:
		c = s.current.choicesAfter(argument)
	default:
		c = s.current.choicesAfter(before)
	}
	return c
}

var identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)

func (l *language) choicesAfter(before string) (c choices) {
	tokens, start := l.scan(before), len(before)
	if last := len(tokens) - 1; last >= 0 && tokens[last].end == len(before) {
		switch word := before[tokens[last].start:]; tokens[last].kind {
		case text:
			if word[0] != '[' && (len(word) == 1 || word[len(word)-1] != word[0]) {
				return paths(word[1:])
			}
			return c
		case name, keyword:
			c.typed, start = word, tokens[last].start
		default:
			return c
		}
	}
	path, ok := l.owners(before, tokens, start)
	if !ok {
		return c
	}
	members := l.members(path...)
	for _, member := range members.Names {
		if identifier.MatchString(member) {
			c.offer(member, l.signature(path, members.Type, member))
		}
	}
	for _, word := range l.keywords {
		if len(path) == 0 && c.typed != "" && !slices.Contains(members.Names, word) {
			c.offer(word, "")
		}
	}
	return c
}

func (l *language) signature(path []string, typeName, member string) string {
	if topic, ok := l.topics[typeName+"."+member]; ok || len(path) == 0 {
		return topic.Signature
	}
	return l.topics[path[len(path)-1]+"."+member].Signature
}

// signatureAt gives the signature of the function whose name, or whose argument, is being typed.
func (l *language) signatureAt(before string) string {
	tokens, depth, end := l.scan(before), 0, len(before)
	for at := len(before); at >= 0 && depth >= 0; at-- {
		if i := slices.IndexFunc(tokens, func(t token) bool { return t.end == at }); i >= 0 {
			path, _ := l.owners(before, tokens, tokens[i].start)
			whole := strings.Join(append(path, before[tokens[i].start:at]), ".")
			if topic := l.topics[whole]; topic.Signature != "" && at == end {
				return whole + topic.Signature
			}
			at = tokens[i].start + 1
		} else if at > 0 && before[at-1] == ')' {
			depth++
		} else if at > 0 && before[at-1] == '(' && depth > 0 {
			depth--
		} else if at > 0 && before[at-1] == '(' {
			end = at - 1
		}
	}
	return ""
}

func paths(typed string) (c choices) {
	folder, start := filepath.Split(typed)
	c.typed = start
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a folder that cannot be read offers nothing
	for _, entry := range entries {
		word := entry.Name()
		if info, err := os.Stat(filepath.Join(folder, word)); err == nil && info.IsDir() {
			word += "/"
		}
		if start != "" || !strings.HasPrefix(word, ".") {
			c.offer(word, "")
		}
	}
	return c
}

// undefinedPattern matches the engines' messages for an undefined name.
var undefinedPattern = regexp.MustCompile(`\bnil\b|wrong type|undefined|is not defined|no member|not a function`)

// maxLookups keeps a failed paste of a long script from taking long to explain.
const maxLookups = 200

// suggestion finds a name in the entry that does not exist but is close to one that
// does. An error does not always say which name it was, so the source is searched for it.
func (l *language) suggestion(message, source string) string {
	if !undefinedPattern.MatchString(message) {
		return ""
	}
	tokens := l.scan(source)
	for _, t := range tokens[:min(len(tokens), maxLookups)] {
		word := source[t.start:t.end]
		path, ok := l.owners(source, tokens, t.start)
		if t.kind != name || !ok || isDeclared(source, word) {
			continue
		}
		members := l.members(path...)
		if nearest, found := fault.Nearest(word, members.Names); found && !slices.Contains(members.Names, word) {
			operator := source[max(t.start-1, 0):t.start]
			if len(path) == 0 {
				operator = ""
			}
			return "; did you mean " + strings.Join(path, ".") + operator + nearest + "?"
		}
	}
	return ""
}

// isDeclared guesses whether the entry itself gives the name a meaning: as a variable, key or parameter.
func isDeclared(source, word string) bool {
	w := regexp.QuoteMeta(word)
	return regexp.MustCompile(`\b(?:local|let|const|var|for|function|class)\s[\w\s,({\[]*\b` + w +
		`\b|function[\w\s.:]*\([^)]*\b` + w + `\b|\b` + w + `\s*(?:=[^=]|:\s|\)\s*=>)`).MatchString(source)
}
