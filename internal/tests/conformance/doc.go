// Package conformance holds the tests that run one table of cases through both
// languages. Each case runs in-process and in a worker.
package conformance
