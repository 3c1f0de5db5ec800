//go:build !unix

package main

import "syscall"

func suspendsProcess(syscall.Signal) bool { return false }
func endsProcess(syscall.Signal) bool     { return true }
