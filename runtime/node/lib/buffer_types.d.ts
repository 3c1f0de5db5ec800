type ByteEncoding = "utf8" | "utf16le" | "latin1" | "ascii" | "hex" | "base64" | "base64url";
type ByteSource = ArrayBufferView | ArrayBuffer;

declare module "native/buffer" {
  function encode(text: string, encoding: ByteEncoding): ArrayBuffer;
  function decode(data: ByteSource, encoding: ByteEncoding, start: number, end: number): string;
  function utf8Length(text: string): number;
  function compare(first: ByteSource, second: ByteSource): number;
  function isUtf8(data: ByteSource): boolean;
  function isAscii(data: ByteSource): boolean;
  function write(target: ByteSource, text: string, encoding: ByteEncoding): number;
  function search(data: ByteSource, needle: ByteSource, from: number, unit: number, forward: boolean): number;
  function repeat(target: ByteSource, pattern: ByteSource): void;
  function swap(data: ByteSource, wordSize: number): void;
}
