// Describes the tree in the working folder.

const fs = require("fs");

let latest = {};

// Gives every entry by its path. What its owner may not read is opened for the moment.
function snapshot() {
  const tree = {},
    firstNames = new Map();
  function visit(prefix) {
    for (const name of fs.readdirSync(prefix || ".").sort()) {
      const path = prefix + name,
        stats = fs.lstatSync(path),
        mode = stats.mode & 0o7777;
      const kind = stats.isDirectory() ? "folder" : stats.isFile() ? "file" : "link";
      const needed = { folder: 0o500, file: 0o400, link: 0 }[kind];
      if (needed & ~mode) fs.chmodSync(path, mode | needed);
      const content =
        kind === "folder" ? "" : kind === "file" ? fs.readFileSync(path, "latin1") : fs.readlinkSync(path);
      if (!firstNames.has(stats.ino)) firstNames.set(stats.ino, path);
      const marks = [
        firstNames.get(stats.ino) !== path && "=" + firstNames.get(stats.ino),
        kind === "file" && stats.mtimeMs === 2e6 && "old",
      ];
      tree[path] = {
        kind,
        mode,
        content,
        shown: [kind, mode.toString(8), JSON.stringify(content), ...marks.filter(Boolean)].join(":"),
      };
      if (kind === "folder") visit(path + "/");
      if (needed & ~mode) fs.chmodSync(path, mode);
    }
  }
  visit("");
  return (latest = tree);
}

// Gives the real path from the top of the tree, as far as the latest snapshot knows it, or null if a step leaves it.
function locate(path, follow, steps = []) {
  const top = process.cwd();
  let at = [],
    pending = [];
  function take(text) {
    if (text.startsWith("/")) {
      if (!(text + "/").startsWith(top + "/")) return false;
      [at, text] = [[], text.slice(top.length)];
    }
    pending = [...text.split("/"), ...pending];
    return true;
  }
  if (!take(path)) return null;
  for (let links = 0; pending.length > 0;) {
    const name = pending.shift(),
      entry = latest[[...at, name].join("/")];
    steps.push([...at, name].join("/"));
    if (name === "..") {
      if (at.pop() === undefined) return null;
    } else if (entry?.kind === "link" && (follow || pending.length > 0)) {
      if (++links > 40) return "(loop)";
      if (!take(entry.content)) return null;
    } else if (name !== "" && name !== ".") at.push(name);
  }
  return at.join("/");
}

// Gives each entry that the system looks up on its way to a path.
function stepsOf(path) {
  const steps = [];
  locate(path, false, steps);
  return steps;
}

module.exports = { snapshot, locate, stepsOf };
