package describe

import (
	"strings"

	"github.com/sennit/sennit/internal/bridge"
)

// Topic is the help for a module, function, constant, type or method. stubs.Topic explains the fields.
type Topic struct {
	Name, Module, Signature, Doc string
	Details                      []Detail
	Example                      string
}

// Detail is a member or an option.
type Detail = struct{ Name, Type, Doc string }

// Topics lists the help for the modules, in the order of their declarations.
func Topics(l Language, modules []*bridge.Module) (topics []Topic) {
	for _, module := range modules {
		w := topicWriter{typeWriter{Language: l}, module.Name, map[*bridge.Class]string{}}
		topics = append(topics, w.topicsOf(module)...)
	}
	return topics
}

type topicWriter struct {
	typeWriter
	module string
	// makers holds an expression that gives each class, for its methods' examples.
	makers map[*bridge.Class]string
}

func (w *topicWriter) topicsOf(module *bridge.Module) []Topic {
	var members []Topic
	for _, function := range module.Functions {
		members = append(members, w.function(module.Name, module.Name, function))
	}
	for _, constant := range module.Constants {
		members = append(members, Topic{Name: module.Name + "." + w.spell(constant.Name), Module: w.module,
			Doc: w.prose(constant.Doc)})
	}
	topics := w.group(Topic{Name: module.Name, Module: w.module, Doc: w.prose(module.Doc)}, members)
	w.eachNamed(func(named namedType) {
		topic := Topic{Name: named.name, Module: w.module}
		if class := named.shape.Class; class != nil {
			topic.Doc, members = w.prose(class.Doc), nil
			if class.Item != nil {
				topic.Doc += " Each item is: " + strings.ReplaceAll(w.typeOf(class.Item, toScript), "sennit.", "") + "."
			}
			topic.Doc += w.operators(class)
			for _, method := range class.Methods {
				members = append(members, w.function(named.name, w.makers[class], method))
			}
			topics = append(topics, w.group(topic, members)...)
		} else if named.shape.Form == bridge.FormRecord {
			topic.Details = w.details(named.shape, named.direction)
			topics = append(topics, topic)
		}
	})
	return topics
}

// operators gives a sentence that lists the operators of the class. Only Lua has them.
func (w *topicWriter) operators(class *bridge.Class) string {
	if w.Language != Lua || len(class.Operators) == 0 {
		return ""
	}
	uses := make([]string, len(class.Operators))
	for i, operator := range class.Operators {
		symbol := bridge.Operators[operator.Name.Snake].Symbol
		uses[i] = "a " + symbol + " b"
		if len(operator.Params) == 1 {
			uses[i] = symbol + "a"
		}
	}
	return " In Lua it has the operators " + strings.Join(uses, ", ") + "."
}

func (w *topicWriter) group(owner Topic, members []Topic) []Topic {
	for _, member := range members {
		summary, _, _ := strings.Cut(member.Doc, ". ")
		owner.Details = append(owner.Details, Detail{Name: strings.TrimPrefix(member.Name, owner.Name+"."),
			Doc: strings.TrimSuffix(summary, ".") + "."})
	}
	return append([]Topic{owner}, members...)
}

func (w *topicWriter) function(owner, receiver string, function *bridge.Function) Topic {
	topic := Topic{
		Name: owner + "." + w.spell(function.Name), Module: w.module, Doc: w.prose(function.Doc),
		Signature: strings.ReplaceAll(w.signature(function), "sennit.", ""), Example: w.example(receiver, function),
	}
	if function.Result.Form == bridge.FormNothing && !function.Async {
		topic.Signature = topic.Signature[:strings.LastIndex(topic.Signature, ": ")]
	}
	for _, param := range function.Params {
		if param.Shape.Form == bridge.FormOptions {
			topic.Details = append(topic.Details, w.details(param.Shape, fromScript)...)
		}
	}
	if class := usualResult(function).Class; class != nil && w.makers[class] == "" {
		w.makers[class] = w.call(receiver, function)
	}
	return topic
}

func (w *topicWriter) details(shape *bridge.Shape, d direction) (details []Detail) {
	for _, field := range shape.Fields {
		_, typeName := w.fieldType(field, d)
		details = append(details, Detail{w.spell(field.Name), strings.ReplaceAll(typeName, "sennit.", ""),
			w.prose(field.Doc)})
	}
	return details
}
