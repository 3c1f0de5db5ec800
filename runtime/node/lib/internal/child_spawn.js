// spawn, and the ChildProcess that it gives.

const proc = require("native/proc");
const { intrinsic } = require("native/util");
const EventEmitter = require("events");
const { abortError, addAbortListener } = require("internal/abort");
const { launch, failureOf } = require("internal/child_options");
const { pipes } = require("internal/child_stdio");
const { Waits } = require("internal/event_loop");
const { numberOf, nameOf } = require("internal/signals");
const { asBareError } = require("internal/system_errors");

/** @typedef {import("./child_options.js").Program} Program */
/** @typedef {Streams.Readable} Readable */
/** @typedef {Streams.Writable} Writable */

/** Node reports these failures to start as an event, and throws any other. */
const emittedCodes = ["ENOENT", "EACCES", "EAGAIN", "EMFILE", "ENFILE"];
/** How many milliseconds the event exit waits for the end of the output, which a program's children can put off. */
const outputPatience = 100;

const { nextTick } = intrinsic("process");

class ChildProcess extends /** @type {typeof Streams.Stream} */ (/** @type {unknown} */ (EventEmitter)) {
  /** @type {number | undefined} */
  pid;
  /** @type {number | null} */
  exitCode = null;
  /** @type {string | null} */
  signalCode = null;
  killed = false;
  connected = false;
  /** @type {string | null} */
  spawnfile = null;
  /** @type {string[]} */
  spawnargs = [];
  /** @type {Writable | null} */
  stdin = null;
  /** @type {Readable | null} */
  stdout = null;
  /** @type {Readable | null} */
  stderr = null;
  /** @type {[Writable | null, Readable | null, Readable | null]} */
  stdio = [null, null, null];

  /** This is 0 unless the program has started and has not closed. */
  #handle = 0;
  #waits = new Waits();
  /** @type {import("./child_pipes.js").Pipe[]} */
  #pipes = [];
  /** These include the streams that are relayed, which the script does not see. @type {Writable | null} */
  #input = null;
  /** @type {Readable[]} */
  #outputs = [];
  /** @type {Waits[]} */
  #relays = [];
  /** The event close comes after the exit, and after each output has closed. */
  #awaited = 1;

  /** @param {string | number} [signal] */
  kill(signal = "SIGTERM") {
    return this.#signal(signal === 0 ? 0 : numberOf(signal), false);
  }

  ref() {
    this.#reference(true);
  }

  unref() {
    this.#reference(false);
  }

  /** A script that does not wait for a program means it to go on. @param {boolean} referenced */
  #reference(referenced) {
    for (const waits of [this.#waits, ...this.#relays]) waits.reference(referenced);
    proc.spare({ handle: this.#handle, flag: !referenced });
  }

  [Symbol.dispose ?? Symbol.for("Symbol.dispose")]() {
    if (!this.killed) this.kill();
  }

  /** @param {number} signal @param {boolean} tree whether the program's children get it too */
  #signal(signal, tree) {
    if (!this.#handle) return false;
    try {
      proc.signal({ handle: this.#handle, signal, flag: tree });
    } catch (thrown) {
      const error = asBareError(thrown, "kill");
      if (!("code" in error) || error.code !== "ESRCH") this.emit("error", error);
      return false;
    }
    this.killed = true;
    return true;
  }

  /** Sends the killSignal to the program and its children. @param {ChildProcess} child @param {Program} program */
  static cutOff(child, program) {
    return child.#signal(program.request.signal, true);
  }

  /** @param {Program} program */
  static start(program) {
    const child = new ChildProcess();
    child.#start(program);
    return child;
  }

  /** @param {Program} program */
  #start(program) {
    const { words, request, routes, options } = program;
    this.spawnfile = words[0];
    this.spawnargs = [request.name ?? words[0], ...words.slice(1)];
    try {
      const liveInput = hasPipe(routes[0]);
      ({ handle: this.#handle, pid: this.pid } = launch(proc.spawn, words, { ...request, liveInput }));
      // Only this wait ends the program with the script's call, so nothing that can fail comes before it.
      this.#waits.start(() => proc.wait({ handle: this.#handle }), ended => this.#exitAfterOutput(ended),
        thrown => this.#finish(() => this.emit("error", thrown)));
      nextTick(() => this.emit("spawn"));
    } catch (thrown) {
      const error = failureOf(thrown, "spawn", words);
      if (!emittedCodes.includes(error.code)) throw error;
      nextTick(() => {
        this.exitCode = error.errno;
        this.#finish(() => this.emit("error", error));
      });
    }
    routes.forEach((route, number) => hasPipe(route) && this.#connect(route, number));
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    if (this.#handle && options.signal) this.#stopOnAbort(program, options.signal);
  }

  /** @param {import("./child_stdio.js").Route} route @param {number} number */
  #connect(route, number) {
    const { Pipe, inputOf, outputOf } = require("internal/child_pipes");
    const pipe = new Pipe(this.#handle, number);
    this.#pipes.push(pipe);
    if (route.use === "relay") this.#relays.push(pipe.waits);
    let stream;
    if (number === 0) {
      stream = this.#input = inputOf(pipe);
      // A program that has stopped reading closes the pipe, which is how the one that writes to it learns of that.
      if (route.use === "relay") require("stream").pipeline(route.stream, stream, () => {});
    } else {
      stream = outputOf(pipe).on("close", () => this.#closeIfLast());
      this.#outputs.push(stream);
      this.#awaited++;
      if (route.use === "relay") stream.on("data", data => route.stream.write(data));
    }
    pipes.set(stream, { handle: this.#handle, number });
    if (route.use === "pipe") Reflect.set(this.stdio, number, stream);
  }

  /** @param {Program} program @param {import("./abort.js").Signal} signal */
  #stopOnAbort(program, signal) {
    const listening = addAbortListener(signal, () => {
      const running = this.exitCode === null && this.signalCode === null;
      if (running && ChildProcess.cutOff(this, program)) this.emit("error", abortError(signal));
    });
    this.once("exit", Reflect.get(listening, Symbol.dispose ?? Symbol.for("Symbol.dispose")));
  }

  /**
   * Node has read what a program left in its pipes by the time that it emits exit, and scripts count on that.
   * @param {import("native/proc").Result} ended
   */
  #exitAfterOutput({ status, signal }) {
    const clearTimeout = intrinsic("clearTimeout");
    const isIdle = () => !this.#pipes.some(pipe => pipe.busy);
    const exit = () => {
      for (const pipe of this.#pipes) pipe.onProgress = () => {};
      this.exitCode = signal ? null : status;
      this.signalCode = nameOf(signal);
      this.#finish(() => this.emit("exit", this.exitCode, this.signalCode));
    };
    if (isIdle()) return exit();
    let timer = intrinsic("setTimeout")(exit, outputPatience);
    for (const pipe of this.#pipes) {
      pipe.onProgress = () => {
        if (!isIdle()) return;
        clearTimeout(timer);
        timer = intrinsic("setImmediate")(exit); // the streams' own events come first
      };
    }
  }

  /** @param {() => void} announce */
  #finish(announce) {
    this.#input?.destroy();
    try {
      announce();
    } finally {
      // Output that nobody reads is dropped, or its stream would never close.
      nextTick(() => this.#outputs.forEach(output => output.resume()));
      this.#closeIfLast();
    }
  }

  #closeIfLast() {
    if (--this.#awaited > 0) return;
    proc.close({ handle: this.#handle });
    this.#handle = 0;
    this.emit("close", this.exitCode, this.signalCode);
  }
}

/** @param {import("./child_stdio.js").Route} route */
const hasPipe = ({ use }) => use === "pipe" || use === "relay";

/**
 * Calls stop after the program's timeout, unless the child emits the event first.
 * @param {ChildProcess} child
 * @param {Program} program
 * @param {"exit" | "close"} event
 * @param {() => void} stop
 */
function limitTime(child, { options }, event, stop) {
  if (!options.timeout || child.pid === undefined) return;
  const timer = intrinsic("setTimeout")(stop, Math.min(options.timeout, 2 ** 31 - 1));
  child.once(event, () => intrinsic("clearTimeout")(timer));
}

/** @param {Program} program */
function spawn(program) {
  const child = ChildProcess.start(program);
  limitTime(child, program, "exit", () => ChildProcess.cutOff(child, program));
  return child;
}

module.exports = { ChildProcess, spawn, limitTime };
