// Makes seeded random calls of fs on random trees, and prints each outcome with the tree that it leaves.
// Arguments: the first seed, how many, "node" or "sennit", and "all" or "confined".

const fs = require("fs"),
  util = require("util");
const { snapshot, locate } = require("./tree.js");
const { ruleBefore, ruleAfter } = require("./rules.js");

const [first, count, runtime, reach] = process.argv.slice(2);
const confined = reach === "confined",
  home = process.cwd();

let state;
function below(limit) {
  state = (state + 0x6d2b79f5) | 0;
  let mixed = Math.imul(state ^ (state >>> 15), state | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) % limit;
}
const pick = choices => choices[below(choices.length)];
const oneIn = odds => below(odds) === 0;
const name = () => pick(["a", "b", "c", "d"]);
const text = () => "text" + below(1000) + "!".repeat(below(9));
const fileMode = () => pick([0o644, 0o644, 0o600, 0o755, 0o444, 0o666, 0o640, 0o400, 0o200]);
// A granted folder is walked by opening each folder, which needs the right to read it.
const folderMode = () => pick([0o755, 0o755, 0o775, 0o700, 0o777, 0o1777, 0o555, ...(confined ? [] : [0o300, 0o600])]);

let tree;
function existing(kinds) {
  const paths = Object.keys(tree).filter(path => !kinds || kinds.includes(tree[path].kind));
  return paths.length === 0 || oneIn(12) ? name() : pick(paths);
}
function fresh() {
  const folders = Object.keys(tree).filter(path => tree[locate(path, true)]?.kind === "folder");
  const path = pick(["", ...folders.map(folder => folder + "/")]) + name();
  if (oneIn(15)) return existing() + "/" + name();
  return tree[locate(path, false)] && !oneIn(8) ? fresh() : path;
}

function spell(path) {
  if (oneIn(12)) path = existing(["folder", "link"]) + "/../" + path;
  if (oneIn(12)) path += pick(["/", "/", "/.", "/..", "/" + name()]);
  return oneIn(10) ? pick([process.cwd() + "/", "./"]) + path : path;
}
const source = kind => spell(existing(oneIn(4) ? undefined : kind));
const target = kind => spell(oneIn(2) ? fresh() : existing(oneIn(4) ? undefined : kind));

// In a granted folder a link with an absolute target, or with ".." after a name, is stored with another text.
function symlinkAt(path) {
  const depth = (locate(path, false) ?? "").split("/").length - 1;
  const plain = oneIn(3) ? name() : "../".repeat(oneIn(confined ? 12 : 5) ? below(3) : depth) + existing();
  const others = [process.cwd() + "/" + existing(), pick([".", ".."]), spell(plain)];
  return ["symlink", confined || !oneIn(3) ? plain : pick(others), path];
}

function some(choices) {
  return Object.fromEntries(Object.entries(choices).filter(() => oneIn(3)));
}

function copyOptions() {
  const options = {
    recursive: !oneIn(8),
    ...some({ force: false, errorOnExist: true, preserveTimestamps: !confined, mode: below(4), filter: name() }),
    ...pick([{}, {}, { dereference: true }, { verbatimSymlinks: true }]),
  };
  return confined && !options.dereference ? { ...options, verbatimSymlinks: true } : options;
}

const leaves = ["file", "link"];
const builders = [
  () => ["mkdir", fresh(), folderMode() | 0o700],
  () => ["mkdir", fresh()],
  () => ["link", existing(leaves), fresh()],
  () => ["writeFile", fresh(), text(), { mode: fileMode() }],
  () => ["writeFile", fresh(), text()],
  () => symlinkAt(fresh()),
  () => symlinkAt(fresh()),
];
const changes = [
  () => ["cp", source(["folder"]), target(["folder"]), copyOptions()],
  () => ["cp", source(["folder"]), target(["folder"]), copyOptions()],
  () => ["cp", source(leaves), target(leaves), copyOptions()],
  () => ["copyFile", source(leaves), target(leaves), pick([undefined, 0, 1, 2])],
  () => ["rename", source(), target()],
  () => ["rename", source(leaves), target(leaves)],
  () => ["rm", source(), { recursive: !oneIn(3), force: oneIn(2) }],
  () => ["rmdir", source(["folder"]), { recursive: oneIn(4) }],
  () => ["unlink", source(leaves)],
  () => ["mkdir", spell(pick([fresh(), fresh() + "/" + name()])), some({ recursive: true, mode: folderMode() })],
  () => symlinkAt(target()),
  () => ["link", source(leaves), target()],
  () => {
    const path = source();
    return ["chmod", path, tree[locate(path, true)]?.kind === "file" ? fileMode() : folderMode()];
  },
  () => [
    "writeFile",
    target(leaves),
    text(),
    some({ flag: pick(["w", "wx", "a", "ax", "w+", "as"]), mode: fileMode() }),
  ],
  () => ["appendFile", target(leaves), text(), some({ mode: fileMode(), flush: true })],
  () => ["truncate", source(leaves), below(14)],
  () => ["utimes", source(), 1000, 2000],
  () => ["readFile", source(leaves), "utf8"],
  () => ["readdir", source(["folder"])],
  () => ["readlink", source(["link"])],
];

function invoke(form, call, given) {
  const args = [...given],
    unwanted = call === "cp" && given[2].filter;
  if (unwanted) {
    const wanted = (from, to) => !from.endsWith("/" + unwanted) && !to.endsWith("/a/a");
    args[2] = { ...given[2], filter: form === "sync" ? wanted : async (...pair) => wanted(...pair) };
  }
  if (form === "sync") return fs[call + "Sync"](...args);
  return form === "promise" ? fs.promises[call](...args) : util.promisify(fs[call])(...args);
}

// Gives false if the two runtimes cannot go on alike.
async function step(seed, form, [call, ...args]) {
  const paths =
    call === "symlink" ? [args[1]] : args.slice(0, ["cp", "copyFile", "rename", "link"].includes(call) ? 2 : 1);
  // No call may reach beyond the tree, or take its top away.
  if (paths.some(path => [locate(path, false), locate(path, true)].some(found => found === null || found === "")))
    return true;
  const rule = ruleBefore({ form, call, args, tree });
  let outcome = "skipped";
  // A filter may leave out the very thing that would be refused.
  if (!rule || (rule.refused && runtime === "sennit" && !args[2]?.filter)) {
    try {
      const result = await invoke(form, call, args);
      outcome = "ok " + (call === "mkdir" ? typeof result : JSON.stringify(result));
    } catch (error) {
      outcome = rule ? "skipped" : "fails " + (error.code ?? error.stack);
    }
  }
  const before = tree;
  tree = snapshot();
  const { end, evened } = ruleAfter({ form, call, failed: outcome.startsWith("fails"), before, tree, confined });
  if (evened) tree = snapshot();
  const shown = Object.entries(tree)
    .map(([path, { shown }]) => path + "=" + shown)
    .join(" ");
  const line = [seed, `${form} ${call} ${JSON.stringify(args)}`, outcome, shown, end ?? "", rule?.name ?? ""].join(
    "\t",
  );
  console.log(line.replaceAll(process.cwd(), "TOP"));
  return !end;
}

async function main() {
  process.noDeprecation = true;
  for (let seed = Number(first); seed < Number(first) + Number(count); seed++) {
    state = Math.imul(seed, 0x9e3779b1);
    // Confined, the tree is the granted folder itself, which takes one seed.
    if (!confined) {
      fs.mkdirSync(`${home}/${seed}/padding/padding/top`, { recursive: true });
      process.chdir(`${home}/${seed}/padding/padding/top`);
    }
    tree = snapshot();
    let going = true;
    for (let i = 0; i < 18 && going; i++) going = await step(seed, "sync", pick(builders)());
    for (let i = 0; i < 14 && going; i++)
      going = await step(seed, pick(["sync", "sync", "callback", "promise"]), pick(changes)());
  }
}

main();
