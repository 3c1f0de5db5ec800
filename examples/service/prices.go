package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
)

// startPriceList stands in for a real upstream, on a free port of loopback.
func startPriceList() *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /prices", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]int{"tea": 250, "coffee": 300}) // It fails only if the client has gone.
	})
	return httptest.NewServer(mux)
}
