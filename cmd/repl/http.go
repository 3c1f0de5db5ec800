package main

import (
	"net/http"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/internal/bridge"
)

// httpModule stays in this process even if the script runs in a worker, which under --sandbox can open no socket.
func (o *options) httpModule() bindings.Module {
	if o.sandbox != nil {
		return web.Module(nil, o.allowedHosts...)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = bridge.MaxRunningTasks
	// A wrapped transport answers for its own dialling, so it reaches private addresses and uses the user's proxy.
	return web.Module(&http.Client{Transport: struct{ http.RoundTripper }{transport}}, "*")
}

// checkAllowedHosts refuses a malformed --allow-host, and one that would have no effect.
func (o *options) checkAllowedHosts() error {
	switch {
	case len(o.allowedHosts) == 0 || o.help:
		return nil
	case o.version || o.banner && o.code == nil && len(o.args) == 0:
		return usagef("--allow-host needs a script, and printing the version runs none; leave it out")
	case o.namesCommand():
		return usagef("--allow-host is for your own scripts, not for the command %s; leave it out", o.args[0])
	case o.sandbox == nil:
		return usagef("--allow-host needs --sandbox, without which a script may reach any host; add --sandbox DIR")
	}
	if err := bridge.ModuleRef(o.httpModule()).Module().Err; err != nil {
		return usagef("--allow-host: %v", err)
	}
	return nil
}
