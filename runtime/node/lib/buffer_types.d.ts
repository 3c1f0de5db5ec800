type ByteEncoding = "utf8" | "utf16le" | "latin1" | "ascii" | "hex" | "base64" | "base64url";
type ByteSource = ArrayBufferView | ArrayBuffer;

interface NodeLib {
  buffer: typeof import("./buffer.js");
  "internal/buffer_numbers": typeof import("./internal/buffer_numbers.js");
  "internal/encodings": typeof import("./internal/encodings.js");
  "native/buffer": {
    encode(text: string, encoding: ByteEncoding): ArrayBuffer;
    decode(data: ByteSource, encoding: ByteEncoding, start: number, end: number): string;
    utf8Length(text: string): number;
    compare(first: ByteSource, second: ByteSource): number;
    isUtf8(data: ByteSource): boolean;
    isAscii(data: ByteSource): boolean;
    write(target: ByteSource, text: string, encoding: ByteEncoding): number;
    search(data: ByteSource, needle: ByteSource, from: number, unit: number, forward: boolean): number;
    repeat(target: ByteSource, pattern: ByteSource): void;
    swap(data: ByteSource, wordSize: number): void;
  };
}
