package describe

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/sennit/sennit/internal/bridge"
)

// call writes a function's example as an expression, or returns "" if it has none.
func (l Language) call(receiver string, function *bridge.Function) string {
	params := scriptParams(function)
	if receiver == "" || function.Example == "" && len(params) > 0 {
		return ""
	}
	if function.ExampleReceiver != "" {
		receiver = l.literal(tokensOf(function.ExampleReceiver), function.Params[0].Shape)
	}
	tokens := tokensOf("[" + function.Example + "]")
	var args []string
	for next(tokens); tokens.More(); {
		args = append(args, l.literal(tokens, params[len(args)].Shape))
	}
	joint := "."
	if function.Method {
		joint = l.pick(":", ".")
	}
	if strings.HasPrefix(receiver, "await ") {
		receiver = "(" + receiver + ")"
	}
	call := receiver + joint + l.spell(function.Name) + "(" + strings.Join(args, ", ") + ")"
	if function.Async {
		return l.pick(call+":wait()", "await "+call)
	}
	return call
}

// example is like call, but writes a loop for an iterator.
func (l Language) example(receiver string, function *bridge.Function) string {
	call := l.call(receiver, function)
	if class := usualResult(function).Class; call == "" || class == nil || class.Item == nil {
		return call
	}
	shown := "item"
	switch usualResult(function).Class.Item.Form {
	case bridge.FormRecord, bridge.FormMap, bridge.FormData:
		shown = "json.encode(item)"
	}
	return l.pick("for item in "+call+" do print("+shown+") end", "for (const item of "+call+") console.log(item)")
}

func tokensOf(text string) *json.Decoder {
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	return tokens
}

func next(tokens *json.Decoder) json.Token {
	token, err := tokens.Token()
	if err != nil {
		panic(fmt.Sprint("stubs: an example's arguments are not JSON: ", err))
	}
	return token
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// literal rewrites the next JSON value in the language's syntax. The shape says which keys are declared names,
// whose case is converted, and which are data.
func (l Language) literal(tokens *json.Decoder, shape *bridge.Shape) string {
	for shape.Form == bridge.FormOptional {
		shape = shape.Item
	}
	inner := shape.Item
	if inner == nil {
		inner = &bridge.Shape{Form: bridge.FormData}
	}
	var parts []string
	switch token := next(tokens); token {
	case nil:
		return l.pick("json.null", "null")
	case json.Delim('['):
		for tokens.More() {
			parts = append(parts, l.literal(tokens, inner))
		}
		next(tokens)
		return l.pick("{", "[") + strings.Join(parts, ", ") + l.pick("}", "]")
	case json.Delim('{'):
		if shape.Form == bridge.FormObject && tokens.More() {
			return l.makingCall(tokens)
		}
		for tokens.More() {
			key, value := next(tokens).(string), inner
			for _, field := range shape.Fields {
				if field.Name.Snake == key {
					key, value = l.spell(field.Name), field.Shape
				}
			}
			if !plainKey.MatchString(key) || l == Lua && l.isKeyword(key) {
				key = l.pick("[", "") + l.quote(key) + l.pick("]", "")
			}
			parts = append(parts, key+l.pick(" = ", ": ")+l.literal(tokens, value))
		}
		next(tokens)
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		if text, ok := token.(string); ok {
			return l.quote(text)
		}
		return fmt.Sprint(token)
	}
}

// makingCall rewrites the rest of {"module.function": [arguments]}, which stands for a handle.
func (l Language) makingCall(tokens *json.Decoder) string {
	module, function, _ := strings.Cut(next(tokens).(string), ".")
	arguments := l.literal(tokens, &bridge.Shape{Form: bridge.FormData})
	next(tokens)
	arguments = strings.TrimSuffix(arguments[1:], l.pick("}", "]"))
	return module + "." + l.spell(bridge.NameOf(function)) + "(" + arguments + ")"
}
