package prompt

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// mostRecalled is how many entries are loaded. The file keeps them all.
const mostRecalled = 5000

// remembered is a line of the history file. Readers ignore fields that they do not know.
type remembered struct {
	Language string `json:"language"`
	Source   string `json:"source"`
}

// history holds whole entries. Each is appended to the file in one write, so sessions can run side by side.
type history struct {
	path     string // empty if there is nowhere to keep it
	language func() string
	entries  []string
	// torn says that the file ends in the middle of a line.
	torn bool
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

// loadHistory passes over what it cannot read: a session works without its history.
func loadHistory(path string, language func() string) *history {
	data, _ := os.ReadFile(path)
	h := &history{path: path, language: language, torn: len(data) > 0 && !bytes.HasSuffix(data, []byte("\n"))}
	for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		var entry remembered
		if len(h.entries) < mostRecalled && json.Unmarshal(line, &entry) == nil && entry.Source != "" {
			h.entries = append(h.entries, entry.Source)
		}
	}
	slices.Reverse(h.entries)
	return h
}

func (h *history) Write(source string) (int, error) {
	h.entries = append(h.entries, source)
	_ = h.store(remembered{h.language(), source}) // a read-only home is no error
	return len(h.entries), nil
}

func (h *history) store(entry remembered) error {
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
	if h.torn {
		line, h.torn = append([]byte("\n"), line...), false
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
