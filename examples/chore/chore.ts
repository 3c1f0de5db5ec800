// Makes UTF-8 copies of a tree's text files, archives the originals with tar, and writes checksums.
// Usage: sennit examples/chore/chore.ts SOURCE TARGET
import { files, hash, path, proc } from "sennit";

const textEndings: ReadonlySet<string> = new Set([".txt", ".csv", ".md"]);

/** Lists the text files under root, by their paths from root. Links are not followed. */
function findTexts(root: string, folder: string): string[] {
  return files.list(path.join([root, folder])).flatMap((name) => {
    const inner = path.join([folder, name]);
    const kind = files.stat(path.join([root, inner]), { follow: false })?.kind;
    if (kind === "folder") {
      return findTexts(root, inner);
    }
    return kind === "file" && textEndings.has(path.ext(name).toLowerCase()) ? [inner] : [];
  });
}

/** Gives a line as sha256sum writes it, with its escapes for odd names. */
function checksumLine(folder: string, name: string): string {
  const escaped = name.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
  const mark = escaped === name ? "" : "\\";
  return `${mark}${hash.file("sha256", path.join([folder, name]))}  ${escaped}\n`;
}

const [, , source, target] = process.argv;
if (!source || !target) {
  throw new Error("give the folder to read and the folder to make: chore.ts SOURCE TARGET");
}
if (files.stat(target, { follow: false })) {
  throw new Error(`${target} exists; name a new folder`);
}
const texts = findTexts(source, ".");
if (texts.length === 0) {
  throw new Error(`${source} has no text files`);
}

const sums: string[] = [];
for (const name of texts) {
  const converted = path.join(["text", name]);
  files.mkdir(path.dirname(path.join([target, converted])));
  files.convert(path.join([source, name]), path.join([target, converted]), { newline: "lf" });
  sums.push(checksumLine(target, converted));
}

// The names go to tar's input, so that none is taken for an option.
const archive = "originals.tar.gz";
proc.run(["tar", "-czf", path.resolve([target, archive]), "--null", "-T", "-"], {
  cwd: source,
  input: texts.join("\0"),
});
sums.push(checksumLine(target, archive));

files.write(path.join([target, "SHA256SUMS"]), sums.join(""));
console.log(`Text files converted and archived: ${texts.length}`);
