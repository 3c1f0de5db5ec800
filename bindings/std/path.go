package std

import (
	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/sys/pathname"
)

func pathModule(g *grants) b.Module {
	return b.NewModule("path", "Paths as text, by the rules of Node's path module. Nothing here looks at a file.",
		b.Func1("join", "Joins the parts, and takes out `.` and `..`.", b.Pure1(pathname.Join),
			b.Strings.Arg("parts"), b.String).Example(`["a", "b", "../c.txt"]`),
		b.Func1("dirname", "Gives all but the last name.", b.Pure1(pathname.Dirname), pathArg, b.String).
			Example(`"a/b/c.txt"`),
		b.Func1("basename", "Gives the last name.", b.Pure1(pathname.Basename), pathArg, b.String).Example(`"a/b/c.txt"`),
		b.Func1("ext", "Gives the last name's ending, with its dot.", b.Pure1(pathname.Ext), pathArg, b.String).
			Example(`"c.tar.gz"`),
		b.Func2("resolve", "Makes a path absolute, from the working folder. It goes through a list as cd would.",
			g.resolvePath,
			workingFolderState, b.OneOf(b.String, b.Strings).Arg("path"), b.String).Example(`["/a/b", "../c"]`),
		b.Func3("relative", "Gives the way from one path to another, which is empty if they are the same.", g.relativePath,
			workingFolderState, b.String.Arg("from"), b.String.Arg("to"), b.String).Example(`"a/b", "a/c/d.txt"`),
	)
}

func (g *grants) resolvePath(folder *workingFolder, path b.Either[string, []string]) (string, error) {
	return g.absolute(folder, append(path.Second, path.First)...)
}

func (g *grants) absolute(folder *workingFolder, parts ...string) (string, error) {
	return pathname.Resolve(parts, func() (string, error) { return g.cwd(folder) })
}

func (g *grants) relativePath(folder *workingFolder, from, to string) (string, error) {
	start, err := g.absolute(folder, from)
	if err != nil {
		return "", err
	}
	end, err := g.absolute(folder, to)
	return pathname.Relative(start, end), err
}
