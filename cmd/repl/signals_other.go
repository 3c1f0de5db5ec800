//go:build !unix

package main

import "syscall"

var droppedByGo []syscall.Signal

func suspendsProcess(syscall.Signal) bool { return false }
func endsProcess(syscall.Signal) bool     { return true }
