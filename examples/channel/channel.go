package main

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/runtime/plugins"
)

const (
	longestText    = 1 << 20
	mostRecipients = 64
)

// message is what both hooks get, and the answer to a request that succeeds.
type message struct {
	Tenant string   `json:"tenant"`
	Text   string   `json:"text"`
	To     []string `json:"to"`
	Labels []string `json:"labels"`
	// Minute is the time of arrival, in minutes since 1970.
	Minute int `json:"minute"`
}

// admission is what the hook admit returns.
type admission struct {
	OverLimit bool
	Addresses []string
}

func (s *service) handler(set *plugins.Set) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{tenant}", func(w http.ResponseWriter, r *http.Request) {
		tenant, to := r.PathValue("tenant"), r.URL.Query()["to"]
		if _, known := s.tenants[tenant]; !known {
			http.Error(w, "there is no such tenant", http.StatusNotFound)
			return
		}
		text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, longestText))
		if err != nil || !utf8.Valid(text) || !utf8.ValidString(strings.Join(to, " ")) || len(to) > mostRecipients {
			http.Error(w, "send at most 1 MiB of UTF-8, to at most 64 names", http.StatusBadRequest)
			return
		}
		s.post(w, r, set, message{Tenant: tenant, Text: string(text), To: to, Minute: int(s.now().Unix() / 60)})
	})
	return mux
}

// post asks the sender's plugin, and then passes the message along the chain of all plugins.
func (s *service) post(w http.ResponseWriter, r *http.Request, set *plugins.Set, posted message) {
	admitted, err := admit.Call(r.Context(), set, posted.Tenant, posted)
	if err != nil {
		s.fail(w, posted.Tenant, err)
		return
	}
	if admitted.OverLimit {
		http.Error(w, "too many messages in this minute", http.StatusTooManyRequests)
		return
	}
	posted.To = admitted.Addresses
	reviewed, kept, err := plugins.ChainHook(r.Context(), set, review, posted)
	if err != nil {
		s.fail(w, posted.Tenant, err)
		return
	}
	if !kept {
		http.Error(w, "a member of the channel has refused the message", http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(reviewed); err != nil {
		s.log.Warn("cannot answer", "tenant", posted.Tenant, "error", err)
	}
}

// fail keeps the reason for the log, since it may be about another tenant's plugin.
func (s *service) fail(w http.ResponseWriter, tenant string, err error) {
	s.log.Error("cannot post", "tenant", tenant, "error", err)
	http.Error(w, "a plugin has failed", http.StatusBadGateway)
}
