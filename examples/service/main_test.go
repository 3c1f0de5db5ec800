package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPluginsShapeTheAnswerAndReload(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("plugins")))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	done, reports := make(chan error), make(chan error, 100)
	go func() { done <- run(ctx, listener, dir, func(err error) { reports <- err }) }()
	defer func() {
		stop()
		must(t, <-done)
	}()

	post := func(text string) string {
		response, err := http.Post("http://"+listener.Addr().String()+"/news", "text/plain", strings.NewReader(text))
		must(t, err)
		body, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		return response.Status[:4] + strings.TrimSpace(string(body))
	}
	expect := func(text, want string) {
		t.Helper()
		if got := post(text); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	edit := func(name, source string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600)) }
	await := func(want string) {
		for !strings.Contains(post("a"), want) {
			must(t, ctx.Err())
			time.Sleep(20 * time.Millisecond)
		}
	}

	expect("hello there", `200 {"serial":"news-1","words":"2"}`)
	expect("again", `200 {"serial":"news-2","words":"1"}`)
	expect(" ", "422 the message is empty")
	expect("\xff", "400 ")

	edit("length.lua", `return {on_message = function() return {labels = {lua = "new"}} end}`)
	await(`"lua":"new"`)
	edit("serial.js", `exports.onMessage = () => ({labels: {js: "new"}})`)
	await(`"js":"new"`)

	edit("serial.js", `exports.onMessage = (`)
	select {
	case err := <-reports:
		if !strings.Contains(err.Error(), "serial.js") {
			t.Errorf("the report does not name the file: %v", err)
		}
	case <-ctx.Done():
		t.Fatal("the broken edit was not reported")
	}
	expect("a", `200 {"js":"new","lua":"new"}`)
}
