package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"unicode/utf8"

	"github.com/sennit/sennit/runtime/plugins"
)

// message is what the hook on_message receives.
type message struct {
	Topic string
	Text  string
}

// verdict is what the hook returns: labels to attach, or a reason to refuse.
type verdict struct {
	Labels map[string]string
	Refuse string
}

func reviewer(set *plugins.Set, report func(error)) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{topic}", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err != nil || !utf8.Valid(body) {
			http.Error(w, "send at most 1 MiB of UTF-8", http.StatusBadRequest)
			return
		}
		posted, labels := message{r.PathValue("topic"), string(body)}, map[string]string{}
		for _, result := range plugins.Emit[verdict](r.Context(), set, "on_message", posted) {
			if result.Err != nil {
				report(fmt.Errorf("skipped %s: %w", result.Plugin, result.Err))
			}
			if result.Value.Refuse != "" {
				http.Error(w, result.Value.Refuse, http.StatusUnprocessableEntity)
				return
			}
			maps.Copy(labels, result.Value.Labels)
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(labels); err != nil {
			report(err)
		}
	})
	return mux
}
