const native = require("native/files");
const { isAbandoned } = require("native/errno");
const { Waits } = require("internal/event_loop");
const { attempt, translate } = require("internal/system_errors");

/**
 * Reads standard input without blocking the event loop. Bytes stay in Go until they are delivered, so the VM's other
 * readers get those of a read that is canceled.
 */
class InputReader extends Waits {
  /** @type {((error: unknown) => void) | null} */
  #onFailure = null;

  get isWaiting() { return this.#onFailure !== null; }

  /**
   * Calls one of the callbacks, perhaps at once, unless the host's call ends first. An empty result is the
   * end of the input.
   * @param {number} limit
   * @param {(bytes: Uint8Array) => void} succeed
   * @param {(error: unknown) => void} fail
   */
  read(limit, succeed, fail, hasEnded = false) {
    let bytes;
    this.#onFailure = null;
    try {
      bytes = attempt(() => native.takeInput(limit), "read");
    } catch (error) {
      return fail(error);
    }
    if (bytes.length > 0 || hasEnded) return succeed(bytes);
    this.#onFailure = fail;
    return this.start(native.awaitInput, ended => this.read(limit, succeed, fail, ended),
      thrown => (isAbandoned(thrown) ? this.cancel() : this.fail(translate(thrown, "read"))));
  }

  cancel() {
    super.cancel();
    this.#onFailure = null;
  }

  /**
   * Ends the read that waits, if there is one.
   * @param {unknown} error
   */
  fail(error) {
    const onFailure = this.#onFailure;
    this.cancel();
    onFailure?.(error);
  }
}

module.exports = { InputReader };
