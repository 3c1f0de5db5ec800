// The part of zlib that comes from Go.

type ZlibFraming = "raw" | "zlib" | "gzip" | "any";

interface ZlibCodec {
  give(input: ByteSource, flush: number): void;
  /** Gives up to size bytes, or a fault in the data, or null if the codec needs input or has ended. */
  next(size: number): ArrayBuffer | { code: string; message: string } | null;
  /** How many bytes of the input were part of the stream. */
  used(): number;
  setLevel(level: number): void;
  close(): void;
}

declare module "native/zlib" {
  /** The level -2 uses only Huffman codes. */
  function deflater(framing: ZlibFraming, dictionary: ByteSource, level: number): ZlibCodec;
  function inflater(framing: ZlibFraming, dictionary: ByteSource): ZlibCodec;
  function crc32(data: ByteSource, before: number): number;
  /** Throws if one value may not have this many bytes. */
  function reserve(size: number): void;
}
