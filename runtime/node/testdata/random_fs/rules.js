// The cases in which Sennit is meant to differ from Node 20, each under a name.

const fs = require("fs"),
  { resolve, dirname } = require("path");
const { locate, stepsOf } = require("./tree.js");

const isInside = (inner, outer) => outer === "" || (inner + "/").startsWith(outer + "/");
const childrenOf = (tree, folder) =>
  Object.keys(tree)
    .filter(path => path !== folder && isInside(path, folder))
    .map(path => path.slice(folder.length).replace(/^\//, ""))
    .filter(rest => !rest.includes("/"));

// Node sees that a copy would lie inside its source only if the target is spelled through that source.
function isInsideUnseen(tree, from, to, follow) {
  const [folder, copy] = [locate(from, follow), locate(to, follow)];
  if (tree[folder]?.kind !== "folder" || copy === folder || !isInside(copy, folder)) return false;
  for (
    let outer = resolve(dirname(to));
    outer !== resolve(dirname(from)) && tree[locate(outer, true)];
    outer = dirname(outer)
  ) {
    if (locate(outer, true) === folder) return false;
  }
  return !isInside(resolve(to), resolve(from));
}

function meetsItself(tree, from, to, outer) {
  const [folder, copy] = [locate(from, true), locate(to, true)];
  if (folder !== "" && tree[folder]?.kind !== "folder")
    return folder !== null && outer.length > 0 && isInside(copy, folder);
  if (outer.length === 0 && isInside(copy, folder)) return false;
  if (outer.includes(folder) || (copy !== folder && isInside(copy, folder))) return true;
  return childrenOf(tree, folder).some(name =>
    meetsItself(tree, from + "/" + name, to + "/" + name, [...outer, folder]),
  );
}

// Node is not given these calls. Sennit must refuse those that are marked so, and change nothing.
const before = [
  {
    name: "Node destroys a file by renaming a link onto it",
    refused: true,
    applies: ({ call, args: [from, to], tree }) =>
      call === "rename" &&
      tree[locate(from, false)]?.kind === "link" &&
      tree[locate(to, false)]?.kind === "file" &&
      locate(from, true) === locate(to, false) &&
      fs.existsSync(from),
  },
  {
    name: "Node deletes the target of copyFile when the source is a folder",
    refused: true,
    applies: ({ call, args: [from, to], tree }) =>
      call === "copyFile" &&
      tree[locate(from, true)]?.kind === "folder" &&
      (tree[locate(to, true)]?.kind === "file" || tree[locate(to, false)]?.kind === "link"),
  },
  {
    name: 'Node empties part of a folder that is named by ".."',
    refused: true,
    applies: ({ call, args: [path, options], tree }) =>
      call.startsWith("rm") &&
      options.recursive &&
      path.endsWith("/..") &&
      tree[locate(path.slice(0, -3), true)]?.kind === "folder" &&
      !options.force,
  },
  {
    name: 'Node empties part of a folder that is named by "..", or with force may find nothing',
    applies: ({ call, args: [path, options] }) => call.startsWith("rm") && options.recursive && path.endsWith("/.."),
  },
  {
    name: "Node's removal loses its way when the path goes through the folder that it empties",
    applies: ({ call, args: [path, options], tree }) =>
      call.startsWith("rm") &&
      options.recursive &&
      stepsOf(path.replace(/\/$/, ""))
        .slice(0, -1)
        .some(step => step.startsWith(locate(path, false) + "/")) &&
      tree[locate(path, false)]?.kind === "folder",
  },
  {
    name: "Node's asynchronous removal reports success for a link to a folder that it leaves",
    applies: ({ form, call, args: [path, options], tree }) =>
      form !== "sync" &&
      call.startsWith("rm") &&
      options.recursive &&
      tree[locate(path.replace(/\/$/, ""), false)]?.kind === "link" &&
      (path.endsWith("/") || call === "rmdir"),
  },
  {
    name: `Node's cp takes ".." as text for some of its steps`,
    applies: ({ call, args, tree }) =>
      call === "cp" &&
      args
        .slice(0, 2)
        .some(
          path =>
            [...path.matchAll(/\/\.\./g)].some(
              ({ index }) => tree[locate(path.slice(0, index), false)]?.kind !== "folder",
            ) ||
            (locate(path, false) !== locate(resolve(path), false) && path.includes("..")) ||
            path.endsWith(".."),
        ),
  },
  {
    name: "Node's cp copies a folder into itself through a link",
    refused: true,
    applies: ({ call, args: [from, to, options], tree }) =>
      call === "cp" && isInsideUnseen(tree, from, to, Boolean(options.dereference)),
  },
  {
    name: "Node's cp follows a link round and round, until a path is too long",
    applies: ({ call, args: [from, to, options], tree }) =>
      call === "cp" && options.dereference && meetsItself(tree, from, to, []),
  },
  {
    name: "Kernels differ in their error for renaming a file to its own folder with a final slash",
    refused: true,
    applies: ({ call, args: [from, to], tree }) =>
      call === "rename" &&
      tree[locate(from, false)]?.kind !== "folder" &&
      (to.endsWith("/") || from.endsWith("/")) &&
      isInside(locate(from.replace(/\/$/, ""), false), locate(to.replace(/\/$/, ""), false)),
  },
  {
    name: 'Node needs the right to read a file that it writes with the flag "w+"',
    applies: ({ args: [path, , options], tree }) => options?.flag === "w+" && tree[locate(path, true)]?.mode === 0o200,
  },
  {
    name: "Node's forms of rm differ in their error for a loop of links with a final slash",
    refused: true,
    applies: ({ call, args: [path] }) => call === "rm" && path.endsWith("/") && locate(path, true) === "(loop)",
  },
];

const ruleBefore = step => before.find(rule => rule.applies(step));

// Gives the name of the rule that ends a seed, if one does. It also evens out what need not end one.
function ruleAfter({ form, call, failed, before: old, tree, confined }) {
  const leadingOut = Object.keys(tree).filter(path => tree[path].kind === "link" && locate(path, true) === null);
  if (leadingOut.length > 0 && confined) return { end: "a link leads out of the granted folder" };
  for (const path of leadingOut) {
    const parent = resolve(path, ".."),
      { mode } = fs.statSync(parent);
    fs.chmodSync(parent, 0o700);
    fs.unlinkSync(path);
    fs.chmodSync(parent, mode & 0o7777);
  }
  if (!failed) return { evened: leadingOut.length > 0 };
  if (call.startsWith("rm") && form !== "sync" && Object.keys(old).length !== Object.keys(tree).length) {
    return { end: "Node's asynchronous removal goes on beside a failure" };
  }
  if (call !== "cp") return {};
  if (Object.keys(old).some(path => !tree[path])) {
    return { end: "Node's cp removes a target before it finds that it cannot copy" };
  }
  // A folder that Node leaves unfinished is open to all, where Sennit's is as private as its original.
  for (const path of Object.keys(tree)) if (!old[path] && tree[path].kind === "folder") fs.chmodSync(path, 0o755);
  return { evened: true };
}

module.exports = { ruleBefore, ruleAfter };
