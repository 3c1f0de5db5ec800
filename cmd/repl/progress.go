package main

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sennit/sennit/core/fault"
)

// progressDelay is how long a read must last to be worth a progress bar.
const progressDelay = 400 * time.Millisecond

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

type progress struct {
	path        string
	size, count int64
	started     time.Time
	bar         *progressbar.ProgressBar
}

func showProgress(path string, size int64) io.WriteCloser {
	if !isTerminal(os.Stderr) {
		return nil
	}
	return &progress{path: path, size: size, started: time.Now()}
}

func (p *progress) Write(read []byte) (int, error) {
	p.count += int64(len(read))
	// A bar would tear through output that is going to the same screen.
	if p.bar == nil && time.Since(p.started) > progressDelay && !stdout.shownSince(p.started) {
		p.bar = progressbar.NewOptions64(p.size,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(fault.Printable(filepath.Base(p.path))),
			progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set64(p.count) // a bar that cannot be drawn is no reason to stop
	}
	return len(read), nil
}

func (p *progress) Close() error {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
	return nil
}
