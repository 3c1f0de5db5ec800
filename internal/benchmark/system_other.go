//go:build !linux

package main

import "os"

func peakMemory(*os.ProcessState) memory { return memory{} }

func processorName() string { return "" }
