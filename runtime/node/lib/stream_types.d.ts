// The classes of the module stream. They are functions, since older packages inherit with Readable.call(this), so the
// compiler cannot see their shapes in the code.

declare namespace Streams {
  /** What a stream carries: bytes, text, or in object mode any value but null. */
  type Chunk = any;
  type Failure = Error & { code?: unknown };
  type Callback = (error?: Failure | null) => void;
  type Listener = (...args: any[]) => unknown;
  type Signal = import("./internal/abort").Signal;
  type Write = { chunk: Chunk; encoding: string; callback: Callback };
  type Transformed = (error?: Failure | null, chunk?: Chunk) => void;

  interface Options {
    objectMode?: boolean;
    readableObjectMode?: boolean;
    writableObjectMode?: boolean;
    highWaterMark?: number;
    readableHighWaterMark?: number | null;
    writableHighWaterMark?: number | null;
    encoding?: string | null;
    defaultEncoding?: string;
    decodeStrings?: boolean;
    emitClose?: boolean;
    autoDestroy?: boolean;
    allowHalfOpen?: boolean;
    readable?: boolean;
    writable?: boolean;
    captureRejections?: boolean;
    signal?: Signal;
    construct?(this: Duplex, done: Callback): void;
    destroy?(this: Duplex, error: Failure | null, done: Callback): void;
    read?(this: Duplex, size: number): void;
    write?(this: Duplex, chunk: Chunk, encoding: string, done: Callback): void;
    writev?(this: Duplex, writes: Write[], done: Callback): void;
    final?(this: Duplex, done: Callback): void;
    transform?(this: Transform, chunk: Chunk, encoding: string, done: Transformed): void;
    flush?(this: Transform, done: Transformed): void;
  }

  /** Packages read the fields of the states, so those that Node has keep its names. */
  interface State {
    objectMode: boolean;
    highWaterMark: number;
    defaultEncoding: string;
    /** How much is buffered, in bytes, characters or objects. */
    length: number;
    /** Set while _read or _write is on the stack, when events must wait for a tick. */
    sync: boolean;
    ended: boolean;
    constructed: boolean;
    destroyed: boolean;
    closed: boolean;
    errored: Failure | null;
    errorEmitted: boolean;
    closeEmitted: boolean;
    emitClose: boolean;
    autoDestroy: boolean;
    /** What destroy has left to do when _construct has finished. */
    destroyLater?: Callback;
  }

  interface ReadableState extends State {
    readable?: boolean;
    buffer: Chunk[];
    flowing: boolean | null;
    paused: boolean | null;
    reading: boolean;
    readingMore: boolean;
    needReadable: boolean;
    emittedReadable: boolean;
    readableListening: boolean;
    resumeScheduled: boolean;
    dataEmitted: boolean;
    endEmitted: boolean;
    pipes: Writable[];
    /** The destinations that are full. */
    awaitDrainWriters: Set<Writable> | null;
    decoder: import("./string_decoder").StringDecoder | null;
    encoding: string | null;
  }

  interface WritableState extends State {
    writable?: boolean;
    buffered: Write[];
    bufferProcessing: boolean;
    decodeStrings: boolean;
    corked: number;
    writing: boolean;
    writelen: number;
    writecb: Callback | null;
    onwrite: Callback;
    /** Counts the callbacks that must run before the event finish. */
    pendingcb: number;
    /** The writes that have finished at once and have one callback, and so share a tick. */
    completed: { count: number; callback: Callback } | null;
    needDrain: boolean;
    ending: boolean;
    finalCalled: boolean;
    prefinished: boolean;
    finished: boolean;
    endCallbacks: Callback[];
  }

  class Stream {
    constructor(options?: Options);
    _readableState?: ReadableState;
    _writableState?: WritableState;
    _events: Record<string | symbol, unknown>;
    on(name: string | symbol, listener: Listener): this;
    addListener(name: string | symbol, listener: Listener): this;
    once(name: string | symbol, listener: Listener): this;
    prependListener(name: string | symbol, listener: Listener): this;
    removeListener(name: string | symbol, listener: Listener): this;
    off(name: string | symbol, listener: Listener): this;
    removeAllListeners(name?: string | symbol): this;
    listenerCount(name: string | symbol): number;
    emit(name: string | symbol, ...args: unknown[]): boolean;
    pipe<To extends Writable>(destination: To, options?: { end?: boolean }): To;
  }

  class Destroyable extends Stream {
    destroyed: boolean;
    readonly closed: boolean;
    readonly errored: Failure | null;
    destroy(error?: unknown, done?: Callback): this;
    _construct?(done: Callback): void;
    _destroy(error: Failure | null, done: Callback): void;
    _undestroy(): void;
  }

  class Readable extends Destroyable {
    static from(source: unknown, options?: Options): Readable;
    _readableState: ReadableState;
    readable: boolean;
    readableFlowing: boolean | null;
    readonly readableAborted: boolean;
    readonly readableDidRead: boolean;
    readonly readableEnded: boolean;
    readonly readableEncoding: string | null;
    readonly readableLength: number;
    readonly readableBuffer: Chunk[];
    readonly readableHighWaterMark: number;
    readonly readableObjectMode: boolean;
    _read(size: number): void;
    read(size?: number): Chunk;
    push(chunk: Chunk, encoding?: string): boolean;
    unshift(chunk: Chunk, encoding?: string): boolean;
    setEncoding(encoding?: string): this;
    pause(): this;
    resume(): this;
    isPaused(): boolean;
    unpipe(destination?: Writable): this;
    wrap(old: Stream): this;
    iterator(options?: { destroyOnReturn?: boolean }): AsyncIterableIterator<Chunk>;
    [Symbol.asyncIterator](): AsyncIterableIterator<Chunk>;
  }

  class Writable extends Destroyable {
    _writableState: WritableState;
    writable: boolean;
    readonly writableAborted: boolean;
    readonly writableEnded: boolean;
    readonly writableFinished: boolean;
    readonly writableNeedDrain: boolean;
    readonly writableCorked: number;
    readonly writableLength: number;
    readonly writableBuffer: Write[];
    readonly writableHighWaterMark: number;
    readonly writableObjectMode: boolean;
    _write(chunk: Chunk, encoding: string, done: Callback): void;
    _writev?(writes: Write[], done: Callback): void;
    _final?(done: Callback): void;
    write(chunk: Chunk, encoding?: string | Callback | null, done?: Callback): boolean;
    end(chunk?: Chunk, encoding?: string | Callback | null, done?: Callback): this;
    cork(): void;
    uncork(): void;
    setDefaultEncoding(encoding: string): this;
  }

  interface Duplex extends Readable, Writable {
    _readableState: ReadableState;
    _writableState: WritableState;
    allowHalfOpen: boolean;
  }
  const Duplex: { new (options?: Options): Duplex; prototype: Duplex; from(source: unknown): Duplex };

  class Transform extends Duplex {
    _transform(chunk: Chunk, encoding: string, done: Transformed): void;
    _flush?(done: Transformed): void;
  }

  /** Any stream: ours, a package's copy of an older Node's, or an emitter that only acts as one. */
  type Any = Stream & Partial<Omit<Duplex, keyof Stream | Chained>> & {
    [Name in Chained]?: (...args: Parameters<Duplex[Name]>) => unknown;
  };
  type Chained = "destroy" | "end" | "pause" | "resume" | "setDefaultEncoding" | "setEncoding" | "unpipe" | "wrap";

  /** The members that a prototype is given. */
  type Members<Class> = Partial<Class> & ThisType<Class>;
}

declare module "native/iteration" {
  type Step = Promise<IteratorResult<any>>;
  /** Gives what an async iterator's next returns for a value that is ready. */
  function yielded(value: unknown): Step;
  /** Makes a queue whose next yields its first value. whenLow is called if fewer than low are then left. */
  function newQueue(whenEmpty: () => Step, whenLow: () => void, low: number):
    { next(): Step; add(values: unknown[]): void; size(): number };
  /**
   * Passes values, from an index on, to an event's lone listener, while that stays and no question is asked. It returns
   * the index of the first value that it has not passed.
   */
  function emitEach(emitter: object, name: string, values: unknown[], from: number, mode: { question: unknown }): number;
}
