package private

import (
	"reflect"

	"github.com/dop251/goja"
)

// Behind returns the target of a proxy that Go code has made, and any other object as it is. Such a proxy stands
// for an ordinary value, and a script should not be able to tell.
func Behind(object *goja.Object) *goja.Object {
	if object.ExportType() == reflect.TypeFor[goja.Proxy]() {
		proxy := object.Export().(goja.Proxy)
		if handler := proxy.Handler(); handler != nil && handler.ExportType() == reflect.TypeFor[*goja.ProxyTrapConfig]() {
			return proxy.Target()
		}
	}
	return object
}
