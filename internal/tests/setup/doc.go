// Package setup tests WithSetup. It stands apart from package conformance
// because a worker has one engine for each language, and these need their own.
package setup
