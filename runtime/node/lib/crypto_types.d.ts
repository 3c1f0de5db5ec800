interface HashState {
  addBytes(data: ByteSource): void;
  addText(text: string, encoding: ByteEncoding): void;
  size(): number;
  sum(): ArrayBuffer;
  copy(): HashState;
}

declare module "native/crypto" {
  function hashNames(): string[];
  /** Gives null for an unknown algorithm. A key makes the hash an HMAC. */
  function startHash(algorithm: string, key?: ByteSource): HashState | null;
  function fillRandom(target: ByteSource): void;
  function equal(first: ByteSource, second: ByteSource): boolean;
}
