package worker

import "io/fs"

// FollowLinks asks the host, so that a linked package finds the packages beside its real folder.
func (r remoteImports) FollowLinks(name string) (target string, inside bool) {
	answer, err := r.client.ask(&sideMessage{Verb: followImport, Path: name})
	return answer.Path, err == nil && answer.Flag && fs.ValidPath(answer.Path)
}
