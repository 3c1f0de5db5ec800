// Package conformance holds the tests that run one table of cases through both
// languages. It is the only library package that needs every module and engine.
package conformance
