// Package sandbox calls every library function under the kernel's filter. It stands apart from package
// conformance because a worker has one engine for each language, and this needs one with Node's modules.
package sandbox
