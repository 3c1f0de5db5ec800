interface HashState {
  addBytes(data: ByteSource): void;
  addText(text: string, encoding: ByteEncoding): void;
  sum(): ArrayBuffer;
  copy(): HashState;
}

interface NodeLib {
  "native/crypto": {
    hashNames(): string[];
    /** Gives null for an unknown algorithm. A key makes the hash an HMAC. */
    startHash(algorithm: string, key?: ByteSource): HashState | null;
    fillRandom(target: ByteSource): void;
    equal(first: ByteSource, second: ByteSource): boolean;
  };
}
