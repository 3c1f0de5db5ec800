// Package sandbox has the kernel confine the calling process permanently. The process can still compute, start
// threads and use the descriptors that it holds, but it can reach no file, socket, program or other process.
package sandbox
