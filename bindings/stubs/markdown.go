package stubs

import (
	"fmt"
	"strings"

	"github.com/sennit/sennit/bindings"
)

var markdownText = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "[", `\[`)

var languageLabels = [...]string{Lua: "Lua  ", JavaScript: "JS   "}

// Markdown gives the body of a reference page for both languages. If run is not nil,
// what it says of each example is shown as the result.
func Markdown(run func(l Language, example string) string, mods ...bindings.Module) (string, error) {
	luaTopics, err := Topics(Lua, mods...)
	if err != nil {
		return "", err
	}
	jsTopics, _ := Topics(JavaScript, mods...)
	hasMembers := map[string]bool{}
	for _, topic := range luaTopics {
		if owner, _, ok := strings.Cut(topic.Name, "."); ok {
			hasMembers[owner] = true
		}
	}
	var out strings.Builder
	for i, topic := range luaTopics {
		heading := "###"
		if topic.Name == topic.Module {
			heading = "##"
		}
		fmt.Fprintf(&out, "\n%s %s\n", heading, topic.Name)
		if topic.Doc != "" {
			out.WriteString("\n" + markdownText.Replace(topic.Doc) + "\n")
		}
		if topic.Signature != "" {
			out.WriteString("\n```\n" + usage(Lua, topic, run) + "\n" + usage(JavaScript, jsTopics[i], run) + "```\n")
		}
		if len(topic.Details) > 0 && !hasMembers[topic.Name] {
			out.WriteString("\n| name | type | meaning |\n|---|---|---|\n")
			for _, detail := range topic.Details {
				fmt.Fprintf(&out, "| `%s` | `%s` | %s |\n", detail.Name, strings.ReplaceAll(detail.Type, "|", `\|`),
					markdownText.Replace(detail.Doc))
			}
		}
	}
	return out.String(), nil
}

func usage(l Language, topic Topic, run func(Language, string) string) string {
	text := languageLabels[l] + topic.Name + topic.Signature + "\n"
	if topic.Example != "" {
		text += "     > " + topic.Example + "\n"
	}
	if topic.Example != "" && run != nil {
		for line := range strings.Lines(run(l, topic.Example)) {
			text += "     " + strings.TrimRight(line, "\n") + "\n"
		}
	}
	return text
}
