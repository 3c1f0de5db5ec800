const fs = require("fs"), { once } = require("events"), { Readable, Writable } = require("stream");
const { pipeline, finished } = require("stream/promises");
const read = path => JSON.stringify(fs.readFileSync(path, "utf8"));

/** Prints a stream's events when it has closed, or else when it has emitted the given one. */
function watch(label, stream, last = "close") {
  const seen = [];
  for (const name of ["open", "ready", "data", "end", "finish", "drain", "error", "close"]) {
    if (name !== "data" || stream.read) stream.on(name, value => seen.push(name === "open" ? name : `${name} ${value?.code ?? value ?? ""}`.trim()));
  }
  return new Promise(resolve => stream.once(last, () => {
    console.log(label, seen.join(", "), "|", stream.bytesRead ?? stream.bytesWritten, stream.fd === null, stream.pending, stream.path);
    resolve(stream);
  }));
}

async function reading() {
  fs.writeFileSync("text", "añb€cdefgh");
  for (const options of [undefined, "hex", { highWaterMark: 2, encoding: "utf8" }, { start: 3, end: 3 }, { start: 7 }, { end: 0 },
    { start: 99 }, { start: 7, end: 99, highWaterMark: 3 }, { flags: "a+" }, { flags: "a" }, { signal: AbortSignal.abort() }]) {
    await watch("read", fs.createReadStream("text", options));
  }
  await watch("missing", fs.createReadStream("none"));
  await watch("folder", fs.createReadStream("."));
  await watch("destroyed at once", fs.createReadStream("text").destroy());
  const stopped = fs.createReadStream("text", { highWaterMark: 1 });
  await watch("destroyed", stopped.once("data", () => stopped.destroy()));
  const kept = await watch("kept open", fs.createReadStream("text", { autoClose: false, end: 2 }), "end");
  await watch("by descriptor", fs.createReadStream("", { fd: kept.fd, start: 8 }));
  await watch("without close", fs.createReadStream("text", { emitClose: false }), "end");
  for (const options of [{ start: -1 }, { start: 2, end: 1 }, { end: "1" }, { fd: "3" }, { encoding: "none" }, 5, { fs: {} }]) {
    try {
      fs.createReadStream("text", options);
    } catch (error) {
      console.log(error.code);
    }
  }
}

async function writing() {
  for (const options of [undefined, { flags: "a" }, { flags: "r+", start: 3 }, { flags: "wx" }, "hex", { highWaterMark: 2 },
    { flush: true }]) {
    const stream = fs.createWriteStream("out", options);
    console.log(stream.write("41"), stream.write(Buffer.from("b")), stream.writableLength);
    await watch("write", stream.end("43"));
    console.log(read("out"));
  }
  await watch("mode", fs.createWriteStream("private", { mode: 0o600 }).end());
  console.log(fs.statSync("private").mode);
  await watch("no folder", fs.createWriteStream("none/out").end("x"));
  await watch("full", fs.createWriteStream("/dev/full").end("x"));
  const kept = await watch("kept open", fs.createWriteStream("out", { autoClose: false }).end("one"), "finish");
  await watch("by descriptor", fs.createWriteStream(null, { fd: kept.fd }).end("two"));
  const closed = fs.createWriteStream("out", { flags: "a" });
  closed.write("three");
  await new Promise(resolve => closed.close(resolve));
  console.log(read("out"), closed.closed);

  const lost = fs.createWriteStream("out");
  lost.on("finish", () => fs.closeSync(lost.fd));
  await watch("failed close", lost.end("x"));
  const calls = [];
  const byOne = {
    open: (path, flags, mode, done) => setImmediate(done, null, calls.push([path, flags, mode]) && 77),
    write: (fd, bytes, offset, length, at, done) => setImmediate(done, null, calls.push([fd, String(bytes), length, at]) && 1, bytes),
    close: (fd, done) => setImmediate(done, calls.push(fd) && null),
  };
  await watch("own calls", fs.createWriteStream("own", { fs: byOne, start: 4 }).end("abc"));
  console.log(JSON.stringify(calls));
}

async function together() {
  const large = Buffer.alloc(300_000, "0123456789a");
  fs.writeFileSync("large", large);
  await pipeline(fs.createReadStream("large"), fs.createWriteStream("copy"));
  await fs.promises.writeFile("pieces", fs.createReadStream("copy"));
  console.log(fs.readFileSync("pieces").equals(large), (await fs.createReadStream("copy").toArray()).map(chunk => chunk.length));
  for (const [from, to] of [["large", "/dev/full"], ["none", "copy"]]) {
    console.log(await pipeline(fs.createReadStream(from), fs.createWriteStream(to)).catch(error => error.code));
  }

  const handle = await fs.promises.open("lines", "w+");
  await finished(handle.createWriteStream().end("one\r\ntwo\n"));
  console.log(handle.fd);
  await watch("handle", (await fs.promises.open("lines")).createReadStream({ start: 5 }));
  const hurried = await fs.promises.open("hurried", "w"), late = hurried.createWriteStream();
  for (const piece of ["a", "b", "c"]) late.write(piece);
  await Promise.all([once(late, "close"), hurried.close()]);
  console.log(read("hurried"));
  const other = await fs.promises.open("lines"), lines = other.readLines().on("line", line => console.log(line));
  await Promise.all([once(lines, "close"), once(other, "close")]);

  // This is how graceful-fs inherits.
  function Patched() { fs.ReadStream.apply(this, arguments); }
  Patched.prototype = Object.create(fs.ReadStream.prototype);
  Patched.prototype.open = function () {
    fs.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return this.destroy(), this.emit("error", error);
      this.emit("open", this.fd = fd);
      return this.read();
    });
  };
  await watch("patched", new Patched("text"));
  await watch("patched", new Patched("none"));
  class Counting extends fs.WriteStream {}
  await watch("subclass", new Counting("out").end("x"));
  console.log(fs.ReadStream("text").destroy() instanceof Readable, fs.FileWriteStream === fs.WriteStream);
}

async function standardOutput() {
  const { stdout } = process;
  console.log(stdout.isTTY, stdout.columns, stdout.fd, stdout instanceof Writable, stdout.writable, "cursorTo" in stdout);
  await pipeline(fs.createReadStream("lines"), stdout, { end: false });
  const source = Readable.from(["a", "b", "\n"]);
  source.on("data", () => console.log("-")).pipe(stdout);
  await once(source, "end");
  await new Promise(resolve => stdout.write("6f6b0a", "hex", resolve));
  stdout.setDefaultEncoding("hex").write("6f6b0a");
  stdout.setDefaultEncoding("utf8").on("finish", () => process.stderr.write("")).end("end\n");
}

reading().then(writing).then(together).then(standardOutput);
