package prompt

import (
	"fmt"
	"strings"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/stubs"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/store"
)

const width = 79

// Modules returns the command's modules with no grants, for help and stubs.
func Modules() []bindings.Module { return append(std.Modules(), web.Module(nil), store.ForCommand()) }

// HelpTopics lists the help for the command's modules.
func HelpTopics(l stubs.Language) []stubs.Topic {
	topics, _ := stubs.Topics(l, Modules()...) // their names are known to differ
	return topics
}

// HelpOverview lists the modules.
func HelpOverview(l stubs.Language) string {
	var details []stubs.Detail
	for _, topic := range HelpTopics(l) {
		if topic.Name == topic.Module {
			summary, _, _ := strings.Cut(topic.Doc, ". ")
			details = append(details, stubs.Detail{Name: topic.Name, Doc: strings.TrimSuffix(summary, ".") + "."})
		}
	}
	return "Modules:\n" + list(details)
}

// Help describes a module, function or type. The name may be in either language's
// spelling, and may leave its module out.
func Help(l stubs.Language, name string) (string, error) {
	fold := strings.NewReplacer("_", "", ":", ".", "/", ".")
	wanted := strings.TrimPrefix(strings.ToLower(fold.Replace(strings.TrimSuffix(name, "()"))), "sennit.")
	var pages, names []string
	for _, topic := range HelpTopics(l) {
		if topic.Name == name {
			return page(topic), nil
		}
		if own := strings.ToLower(fold.Replace(topic.Name)); own == wanted || strings.HasSuffix(own, "."+wanted) {
			pages = append(pages, page(topic))
		}
		_, short, _ := strings.Cut(topic.Name, ".")
		names = append(names, topic.Name, short)
	}
	if len(pages) > 0 {
		return strings.Join(pages, "\n"), nil
	}
	if nearest, found := fault.Nearest(name, names); found {
		return "", fmt.Errorf("there is no help for %s; did you mean %s?", fault.Quote(name), nearest)
	}
	return "", fmt.Errorf("there is no help for %s; leave the name out for a list of modules", fault.Quote(name))
}

func page(topic stubs.Topic) string {
	text := wrap(topic.Name+topic.Signature, "", "    ")
	if topic.Doc != "" {
		text += wrap(topic.Doc, "  ", "  ")
	}
	if len(topic.Details) > 0 {
		text += "\n" + list(topic.Details)
	}
	if topic.Example != "" {
		text += "\nExample:\n  " + topic.Example + "\n"
	}
	return text
}

func list(details []stubs.Detail) (text string) {
	longest := 0
	for _, detail := range details {
		longest = max(longest, len(detail.Name))
	}
	for _, detail := range details {
		if detail.Type != "" {
			detail.Doc = "(" + detail.Type + ") " + detail.Doc
		}
		text += wrap(detail.Doc, fmt.Sprintf("  %-*s  ", longest, detail.Name), strings.Repeat(" ", longest+4))
	}
	return text
}

func wrap(text, first, later string) (wrapped string) {
	line, gap := first, ""
	for word := range strings.FieldsSeq(text) {
		if gap != "" && len(line)+len(gap)+len(word) > width {
			wrapped, line, gap = wrapped+line+"\n", later, ""
		}
		line, gap = line+gap+word, " "
	}
	return wrapped + line + "\n"
}
