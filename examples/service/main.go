// An HTTP service whose plugins review each posted message. Edit a plugin while
// it runs, and the next requests use the new version.
//
//	go run ./examples/service -plugins examples/service/plugins
//	curl -d 'hello there' http://127.0.0.1:8080/news
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

func main() {
	dir := flag.String("plugins", "plugins", "the folder of plugins")
	port := flag.Int("port", 8080, "the port on 127.0.0.1")
	flag.Parse()
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(*port)))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("listening on http://%s", listener.Addr())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, listener, *dir, func(err error) { log.Print(err) }); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, listener net.Listener, dir string, report func(error)) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	set, err := plugins.Open(ctx, root.FS(), plugins.Config{
		Engines: []script.Engine{luavm.Engine(), jsvm.Engine()},
		Script:  script.Config{Modules: std.Modules(), Timeout: time.Second},
	})
	if set == nil {
		return errors.Join(err, root.Close())
	}
	go set.Watch(ctx, 200*time.Millisecond, report)
	if err != nil {
		report(err) // the other plugins work, and an edit can mend this one
	}
	return errors.Join(serve(ctx, listener, reviewer(set, report)), set.Close(), root.Close())
}

// serve returns once ctx has ended and the requests under way are answered.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
