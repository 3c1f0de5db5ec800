package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	maxBodyBytes   = 256 << 10
	requestTimeout = 10 * time.Second
)

// order is what a tenant's hook gets.
type order struct {
	Customer string `json:"customer"`
	Item     string `json:"item"`
	Quantity int    `json:"quantity"`
}

// receipt is what the hook returns.
type receipt struct {
	Number int `json:"number"`
	Cents  int `json:"cents"`
}

// refusal is an error that the client is told of. Any other is only logged.
type refusal struct {
	status int
	error
}

func (s *service) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("PUT /tenants/{tenant}/{file}", s.endpoint(s.putScript))
	mux.Handle("POST /tenants/{tenant}/orders", s.endpoint(s.postOrder))
	mux.Handle("GET /usage", s.endpoint(func(r *http.Request, _ []byte) (any, error) { return s.db.usage(r.Context()) }))
	return http.NewCrossOriginProtection().Handler(mux)
}

// endpoint bounds a request's size and time, and sends what answer returns as JSON.
func (s *service) endpoint(answer func(r *http.Request, body []byte) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, fmt.Sprintf("send at most %d KiB", maxBodyBytes>>10), http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		result, err := answer(r.WithContext(ctx), body)
		if refused, ok := errors.AsType[refusal](err); ok {
			http.Error(w, refused.Error(), refused.status)
		} else if err != nil {
			s.log.Error("cannot answer", "path", r.URL.Path, "error", err)
			http.Error(w, "the service has failed; send the request again", http.StatusInternalServerError)
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(result) // It fails only if the client has gone.
		}
	}
}

// putScript saves a script only once it has loaded, so that a broken one replaces nothing.
func (s *service) putScript(r *http.Request, source []byte) (any, error) {
	u := upload{r.PathValue("tenant"), r.PathValue("file"), source}
	// Two at once could load in one order, and be saved in the other.
	if _, busy := s.uploading.LoadOrStore(u.tenant, true); busy {
		return nil, refusal{http.StatusConflict, errors.New("this tenant's last upload is still loading; wait for it")}
	}
	defer s.uploading.Delete(u.tenant)
	if err := s.load(r.Context(), u); err != nil {
		return nil, refusal{http.StatusUnprocessableEntity, err}
	}
	// The script runs by now, so it is saved even if the client has hung up.
	return "loaded", s.db.save(context.WithoutCancel(r.Context()), u)
}

func (s *service) postOrder(r *http.Request, body []byte) (any, error) {
	var placed order
	if err := json.Unmarshal(body, &placed); err != nil || placed.Quantity < 1 {
		return nil, refusal{http.StatusBadRequest, errors.New(`send JSON such as {"customer":"ada","item":"tea","quantity":1}`)}
	}
	tenant := r.PathValue("tenant")
	if known, err := s.db.has(r.Context(), tenant); err != nil {
		return nil, err
	} else if !known {
		return nil, refusal{http.StatusNotFound, errors.New("this tenant has no script; upload one")}
	}
	priced, err := onOrder.Call(r.Context(), s.set, tenant, placed)
	if err != nil {
		return nil, refusal{http.StatusBadGateway, err}
	}
	return priced, nil
}
