// Package proctree signals a process together with those that it has started.
package proctree
