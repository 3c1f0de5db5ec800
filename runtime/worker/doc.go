// Package worker runs any engine in a child process, under hard limits on memory,
// time and stack, so that no script can take the host down. The child has the
// host's user and rights, unless Limits.Sandbox has the kernel take them away.
//
//	func main() {
//		worker.Main(worker.Setup{Engines: []script.Engine{luavm.Engine()}})
//		engine := worker.Engine(luavm.Engine(), worker.Limits{Memory: 256 << 20})
//		...
//	}
//
// # How a call flows
//
// Starting a VM runs the host's own executable again. In that child, [Main] rebuilds the Config and starts the
// real engine. The host sends each call as a request over the main link, and serves the child's requests for
// output and Go functions until the reply arrives. Callbacks nest on the same link. A second link, the side
// link, carries what can happen at any time: file access and interrupts.
//
// When a call's context ends, the host sends an interrupt, and kills the child if it does not stop in time. If
// the child dies, the call fails with the reason, and the next call starts a new child.
//
// # Files
//
// In the host:
//
//   - worker.go has the API; machine.go has a VM, which outlives its processes and delays their restarts.
//   - process.go and launch.go start a child; exit.go explains why it died.
//   - requests.go sends calls and enforces deadlines; scopes.go handles a callback that has a deadline of its own.
//   - file_server.go opens files for the child, under the host's grants.
//
// In the child:
//
//   - child.go answers requests; child_scopes.go has their contexts; child_output.go sends output to the host.
//   - file_client.go asks the host for files.
//   - The package internal/sandbox has the kernel confine the process.
//
// On both sides:
//
//   - link.go frames messages, and protocol.go defines them. Package internal/wire converts the values and errors in
//     them.
//   - config.go and zone.go pass on the Config and the time zone.
//   - file_descriptors.go forwards the calls on a file that is open as a descriptor.
//   - file_ops.go and programs.go forward file operations and programs to the host.
//   - memory.go enforces the memory limit, and metering.go MaxCPU.
//   - system_*.go have what differs between operating systems.
package worker
