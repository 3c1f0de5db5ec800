// An HTTP service whose tenants upload scripts that price their orders. README.md shows how to use it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/worker"
)

type service struct {
	// upstream is the one host and port that scripts may reach.
	upstream string
	log      *slog.Logger
	db       database
	set      *plugins.Set
	// uploading has the names of the tenants with an upload under way.
	uploading sync.Map
}

func main() {
	worker.Main(workerSetup)
	s := &service{log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	address := flag.String("listen", "127.0.0.1:8080", "the `HOST:PORT` to listen on")
	path := flag.String("db", "service.db", "the SQLite `FILE`")
	types := flag.String("types", "", "write the scripts' editor types to this `FOLDER`, and exit")
	flag.StringVar(&s.upstream, "upstream", "", "the `HOST:PORT` of the price list; by default a built-in one")
	flag.Parse()
	var err error
	if *types != "" {
		s.upstream = "localhost:80" // Any will do, since no script runs.
		err = plugins.WriteTypes(*types, s.pluginConfig())
	} else {
		err = s.listen(*address, *path)
	}
	if err != nil {
		s.log.Error("stopped", "error", err)
		os.Exit(1)
	}
}

func (s *service) listen(address, path string) error {
	if s.upstream == "" {
		prices := startPriceList()
		defer prices.Close()
		s.upstream = prices.Listener.Addr().String()
	}
	// A host alone would grant all its ports, and on loopback that includes this service's own.
	if _, _, err := net.SplitHostPort(s.upstream); err != nil {
		return fmt.Errorf("-upstream takes HOST:PORT: %w", err)
	}
	if err := worker.CanSandbox(); err != nil {
		s.log.Warn("the kernel cannot confine the scripts' processes", "error", err)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return s.run(ctx, listener, path)
}

// run returns once ctx has ended and the requests under way are answered.
func (s *service) run(ctx context.Context, listener net.Listener, path string) (err error) {
	if s.db, err = openDatabase(path); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.db.Close()) }()
	if s.set, err = plugins.Open(ctx, nil, s.pluginConfig()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.set.Close()) }()
	if err := s.restore(ctx); err != nil {
		return err
	}

	server := &http.Server{Handler: s.handler(), ReadTimeout: requestTimeout, WriteTimeout: 3 * requestTimeout}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	s.log.Info("listening", "url", "http://"+listener.Addr().String())
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// restore loads the saved scripts, several at a time. One that no longer loads must not keep the others from running.
func (s *service) restore(ctx context.Context) error {
	var loads sync.WaitGroup
	defer loads.Wait()
	uploads, err := s.db.uploads(ctx)
	turns := make(chan struct{}, 16)
	for _, u := range uploads {
		turns <- struct{}{}
		loads.Go(func() {
			defer func() { <-turns }()
			if err := s.load(ctx, u); err != nil && ctx.Err() == nil {
				s.log.Error("cannot restore", "tenant", u.tenant, "error", err)
			}
		})
	}
	return err
}

// charge has a context of its own, since a call costs its time even if the client has hung up.
func (s *service) charge(tenant string, cpu time.Duration) {
	if err := s.db.addCall(context.Background(), tenant, cpu); err != nil {
		s.log.Error("cannot charge", "tenant", tenant, "cpu", cpu, "error", err)
	}
}
