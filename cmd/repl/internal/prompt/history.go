package prompt

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// maxHistory is how many entries are loaded. The file keeps them all.
const maxHistory = 5000

// historyLine is a line of the history file. Readers ignore fields that they do not know.
type historyLine struct {
	Language string `json:"language"`
	Source   string `json:"source"`
}

// history holds whole entries. Each is appended to the file in one write, so sessions can run side by side.
type history struct {
	path     string // empty if there is nowhere to keep it
	language func() string
	entries  []string
	// partialLine says that the file ends in the middle of a line.
	partialLine bool
}

func historyPath() string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "sennit", "history.jsonl")
}

// loadHistory ignores what it cannot read, since a session works without its history.
func loadHistory(path string, language func() string) *history {
	data, _ := os.ReadFile(path)
	h := &history{path: path, language: language, partialLine: len(data) > 0 && !bytes.HasSuffix(data, []byte("\n"))}
	for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		var entry historyLine
		if len(h.entries) < maxHistory && json.Unmarshal(line, &entry) == nil && entry.Source != "" {
			h.entries = append(h.entries, entry.Source)
		}
	}
	slices.Reverse(h.entries)
	return h
}

func (h *history) Write(source string) (int, error) {
	h.entries = append(h.entries, source)
	_ = h.store(historyLine{h.language(), source}) // a read-only home is no error
	return len(h.entries), nil
}

func (h *history) store(entry historyLine) error {
	line, err := json.Marshal(entry)
	if err != nil || h.path == "" {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if h.partialLine {
		line, h.partialLine = append([]byte("\n"), line...), false
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

func (h *history) GetLine(position int) (string, error) {
	if position < 0 || position >= len(h.entries) {
		return "", nil
	}
	return h.entries[position], nil
}

func (h *history) Len() int  { return len(h.entries) }
func (h *history) Dump() any { return h.entries }
