package node

func init() {
	for _, name := range []string{"EventTarget", "Event", "CustomEvent"} {
		globals[name] = exportOf("internal/event_target", name)
	}
	for _, name := range []string{"AbortController", "AbortSignal"} {
		globals[name] = exportOf("internal/abort_controller", name)
	}
	// There are no threads, but undici, and so cheerio, reads this class as it loads.
	globals["MessagePort"] = exportOf("worker_threads", "MessagePort")
	globals["DOMException"] = exportOf("internal/dom_exception", "DOMException")
}
