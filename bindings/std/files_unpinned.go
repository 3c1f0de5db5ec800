package std

import (
	"io"
	"os"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// MaxCPU counts the standard functions, and so keeps them on one thread. Where the granted files are the host's own
// code, each call of that goes through bridge.Instance.Unpin.

// mustUnpin reports whether the caller is metered, and the grants have the host's code.
func (g *grants) mustUnpin(caller *b.Instance) bool {
	if bridge.Of(caller).Meter == nil {
		return false
	}
	folder, _ := blocking.Locate(g.local.Read, ".")
	_, printsToFile := g.local.Stdout.(*os.File)
	return g.backend != &g.local || g.local.Watch != nil ||
		g.local.Read != nil && folder == nil || g.local.Stdout != nil && !printsToFile
}

func (g *grants) unpin(caller *b.Instance) (repin func()) {
	if g.mustUnpin(caller) {
		return bridge.Of(caller).Unpin()
	}
	return func() {}
}

func (g *grants) unpinnedFile(caller *b.Instance, file io.ReadCloser) io.ReadCloser {
	if !g.mustUnpin(caller) {
		return file
	}
	unpinned := hostsFile{bridge.Of(caller), file}
	if _, ok := file.(io.Seeker); ok {
		return hostsSeeker{unpinned}
	}
	return unpinned
}

func (g *grants) unpinnedWriter(caller *b.Instance, writer Writer, path string) Writer {
	// A granted folder is never the host's code, so of its writers only a direct one, to Stdio, can lead there.
	direct := isDirect(writer, path)
	if !g.mustUnpin(caller) || g.backend == &g.local && !direct {
		return writer
	}
	return hostsWriter{bridge.Of(caller), writer, direct}
}

type hostsFile struct {
	instance *bridge.Instance
	file     io.ReadCloser
}

func (f hostsFile) Read(into []byte) (int, error) {
	defer f.instance.Unpin()()
	return f.file.Read(into)
}

func (f hostsFile) Close() error {
	defer f.instance.Unpin()()
	return f.file.Close()
}

type hostsSeeker struct{ hostsFile }

func (f hostsSeeker) Seek(offset int64, whence int) (int64, error) {
	defer f.instance.Unpin()()
	return f.file.(io.Seeker).Seek(offset, whence)
}

type hostsWriter struct {
	instance *bridge.Instance
	writer   Writer
	direct   bool
}

func (w hostsWriter) Direct() bool { return w.direct }

func (w hostsWriter) Write(data []byte) (int, error) {
	defer w.instance.Unpin()()
	return w.writer.Write(data)
}

func (w hostsWriter) Close() error {
	defer w.instance.Unpin()()
	return w.writer.Close()
}

func (w hostsWriter) Discard() {
	defer w.instance.Unpin()()
	w.writer.Discard()
}
