package prompt

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/sennit/sennit/bindings/stubs"
	"github.com/sennit/sennit/internal/describe"
	"github.com/sennit/sennit/runtime/script"
)

// language is the state of one of a session's two languages.
type language struct {
	engine   script.Engine
	spelling stubs.Language
	keywords []string
	// tokens has a group for each kind of token, in the order of tokenKind.
	tokens *regexp.Regexp
	// memberOperators are the characters that join a value to its member, such as the dot.
	memberOperators string

	vm     *script.VM // nil until the language is first used
	topics map[string]stubs.Topic
	// entered holds the entries that succeeded, for .save.
	entered []string
}

func tokenPattern(comment, text string) *regexp.Regexp {
	const quoted = `"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?`
	return regexp.MustCompile(`(` + comment + `)|(` + quoted + `|` + text +
		`)|(\d(?:[eE][+-]|[\w.])*)|([\pL_$][\pL\pN_$]*)`)
}

func newLua(engine script.Engine) *language {
	const long = `\[=*\[[\s\S]*?(?:\]=*\]|$)`
	return &language{
		engine: engine, spelling: stubs.Lua, memberOperators: ".:", tokens: tokenPattern(`--`+long+`|--.*`, long),
		keywords: describe.LuaKeywords,
	}
}

func newJS(engine script.Engine) *language {
	return &language{
		engine: engine, spelling: stubs.JavaScript, memberOperators: ".",
		tokens: tokenPattern(`//.*|/\*[\s\S]*?(?:\*/|$)`, "`(?:\\\\[\\s\\S]|[^`\\\\])*`?"),
		keywords: strings.Fields("async await break case catch class const continue default delete do else extends " +
			"false finally for function " +
			"if import in instanceof let new null of return static super switch this throw true try typeof undefined " +
			"var void while yield"),
	}
}

func (l *language) start(c script.Config) (err error) {
	if l.vm != nil {
		return nil
	}
	l.topics = map[string]stubs.Topic{}
	for _, topic := range HelpTopics(l.spelling) {
		l.topics[topic.Name] = topic
	}
	l.vm, err = script.New(l.engine, c)
	return err
}

func (l *language) close() error {
	if l.vm == nil {
		return nil
	}
	return l.vm.Close()
}

// whileTyping limits how long a query to the VM may take between two keys.
const whileTyping = 5 * time.Second

func (l *language) isUnfinished(source string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), whileTyping)
	defer cancel()
	_, err := l.vm.Show(ctx, script.Entry{Name: "entry", Source: source, Prompt: true, CheckOnly: true})
	return errors.Is(err, script.ErrIncomplete)
}

func (l *language) members(path ...string) script.Members {
	ctx, cancel := context.WithTimeout(context.Background(), whileTyping)
	defer cancel()
	members, _ := l.vm.Members(ctx, path...) // a failure leaves nothing to offer
	return members
}
