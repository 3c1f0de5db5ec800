package plugins

import (
	"context"
	"path"

	"github.com/sennit/sennit/runtime/script"
)

// Show runs an entry inside one plugin, with that plugin's globals, grants and limits, and returns its value as the
// prompt would show it. If the plugin has several VMs, the entry runs in one of them.
func (s *Set) Show(ctx context.Context, plugin, entry string) (string, error) {
	v := s.holdOne(plugin)
	if v == nil {
		return "", script.AsError(s.noPlugin(plugin))
	}
	defer s.release(v)
	ctx, overflow := v.watchLog(ctx)
	// An entry that is named as a file beside the plugin's own can require what that can.
	name := path.Join(v.own.folder, "entry"+path.Ext(v.info.Entry))
	shown, err := v.show(ctx, script.Entry{Name: name, Source: entry, Prompt: true})
	if err != nil && script.AsError(err).Is(script.ErrLost) {
		v.reportRestart(err)
	}
	if err = overflow.apply(err); err != nil {
		return "", v.named(err, "in")
	}
	return shown, nil
}
