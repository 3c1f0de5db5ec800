package node

func init() {
	for _, name := range []string{"EventTarget", "Event", "CustomEvent"} {
		globals[name] = exportOf("internal/event_target", name)
	}
	for _, name := range []string{"AbortController", "AbortSignal"} {
		globals[name] = exportOf("internal/abort_controller", name)
	}
	globals["DOMException"] = exportOf("internal/dom_exception", "DOMException")
}
