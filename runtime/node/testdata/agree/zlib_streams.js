const zlib = require("zlib"), { Readable, Writable } = require("stream"), { once } = require("events");
const { pipeline } = require("stream/promises"), { buffer } = require("stream/consumers");
const { setTimeout: sleep } = require("timers/promises");
const long = Buffer.from(Array.from({ length: 30000 }, (_, i) => `line ${i * i}\n`).join(""));
const hello = zlib.gzipSync("hello");
function* pieces(data, size) { for (let at = 0; at < data.length; at += size) yield data.subarray(at, at + size); }

/** Prints a stream's events. Node's finish comes before the end of the input is checked, so it is left out. */
async function watch(label, stream, feed) {
  const events = [], chunks = [];
  stream.on("data", chunk => chunks.push(chunk)).on("end", () => events.push("end"));
  stream.on("error", error => events.push(`${error.code} ${error.errno} ${error.message}`));
  feed(stream);
  events.push(`fed ${chunks.length}`);
  await new Promise(resolve => stream.on("close", resolve));
  console.log(label, events, String(Buffer.concat(chunks)));
}

(async () => {
  for (const [pack, unpack] of [["Gzip", "Gunzip"], ["Deflate", "Unzip"], ["DeflateRaw", "InflateRaw"]]) {
    const packer = zlib[`create${pack}`](), unpacker = new zlib[unpack]({ chunkSize: 5000 }), chunks = [];
    await pipeline(Readable.from(pieces(long, 70001)), packer, unpacker,
      new Writable({ write(chunk, _, done) { chunks.push(chunk); done(); } }));
    console.log(packer.constructor.name, packer instanceof zlib[pack], packer.bytesWritten, Buffer.concat(chunks).equals(long),
      chunks.every(chunk => chunk.length <= 5000));
  }
  await watch("bytewise", zlib.createGunzip(), stream => Readable.from(pieces(Buffer.concat([hello, hello]), 1)).pipe(stream));
  await watch("cut", zlib.createGunzip(), stream => stream.write(hello.subarray(0, 11), () => stream.end()));
  await watch("empty", zlib.createGunzip(), stream => stream.end());
  await watch("junk", zlib.createGunzip(), stream => stream.end("junk junk junk"));
  await watch("padding", zlib.createGunzip(), stream => stream.end(Buffer.concat([hello, Buffer.alloc(9)])));
  await watch("what there is", zlib.createGunzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH }),
    stream => stream.end(hello.subarray(0, -8)));
  await watch("closed", zlib.createGzip(), stream => stream.close());

  const early = zlib.createInflate(), packed = zlib.deflateSync("abc");
  early.write(Buffer.concat([packed, Buffer.from("the next record")]));
  await once(early.resume(), "end");
  console.log("ends without end()", early.bytesWritten === packed.length);

  // After each flush, the other side has all that was written.
  const sender = zlib.createGzip(), receiver = sender.pipe(zlib.createGunzip()).setEncoding("utf8");
  for (const kind of [zlib.constants.Z_SYNC_FLUSH, zlib.constants.Z_PARTIAL_FLUSH, undefined]) {
    sender.write(`message ${kind}`);
    sender.flush(kind);
    console.log(await once(receiver, "data"));
  }
  sender.end();

  const changing = zlib.createDeflate({ level: 0 }), changed = buffer(changing);
  changing.write(long);
  await new Promise(resolve => changing.params(9, 0, resolve));
  changing.end(long);
  const size = (await changed).length / long.length;
  console.log("params", size > 1 && size < 1.5, zlib.inflateSync(await changed).equals(Buffer.concat([long, long])));

  const reused = zlib.createInflate().setEncoding("utf8");
  for (const text of ["first", "second"]) {
    const data = once(reused, "data");
    await new Promise(resolve => reused.write(zlib.deflateSync(text), resolve));
    console.log(await data);
    reused.reset();
  }
  reused.destroy();

  // One small chunk does not expand until it is read.
  const bomb = zlib.createGunzip();
  bomb.end(zlib.gzipSync(Buffer.alloc(8 << 20)));
  await once(bomb, "readable");
  await sleep(20);
  console.log("held back", bomb.readableLength <= 256 << 10, (await buffer(bomb)).length);

  const order = [], small = zlib.createGzip();
  for (const name of ["finish", "end", "close"]) small.on(name, () => order.push(name));
  small.resume().end("abc", () => order.push("ended"));
  await once(small, "close");
  console.log(order, small._handle);
})();
