// Turns what a terminal sends into the event keypress. The sequences are those of xterm, rxvt and the Linux console.

const { StringDecoder } = require("string_decoder");
const { intrinsic } = require("native/util");

/** @typedef {{sequence?: string, name?: string, ctrl?: boolean, meta?: boolean, shift?: boolean, code?: string}} Key */

/** @type {Record<string, string | undefined>} */
const names = {
  "\r": "return", "\n": "enter", "\t": "tab", "\b": "backspace", "\x7f": "backspace", "\x1b": "escape", " ": "space",
};

/** @type {Record<string, string | undefined>} These go by a sequence's last letter, or by its number before a tilde. */
const sequenceNames = {
  A: "up", B: "down", C: "right", D: "left", E: "clear", F: "end", H: "home", Z: "tab", P: "f1", Q: "f2", R: "f3",
  S: "f4", 1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end", 11: "f1",
  12: "f2", 13: "f3", 14: "f4", 15: "f5", 17: "f6", 18: "f7", 19: "f8", 20: "f9", 21: "f10", 23: "f11", 24: "f12",
  200: "paste-start", 201: "paste-end",
};

/* oxlint-disable no-control-regex -- Escape begins every sequence. */
const keyPattern = /\x1b{1,2}(\[\[(?=[A-E])|[[O])(\d{0,3})(?:;(\d{1,2}))?([~A-Za-z])|\x1b{0,2}[^]/gu;
const unfinishedPattern = /\x1b{1,2}(?:[[O][\d;]{0,6})?$/;
/* oxlint-enable no-control-regex */

/**
 * @param {RegExpMatchArray} match
 * @returns {Key}
 */
function keyOf([sequence, opener, number, modifiers, last]) {
  const key = { sequence, name: /** @type {string | undefined} */ (undefined), ctrl: false, meta: false, shift: false };
  if (opener) {
    const flags = Number(modifiers ?? 1) - 1, code = opener + (last === "~" ? number : "") + last;
    const name = opener === "[[" ? `f${" ABCDE".indexOf(last)}`
      : sequenceNames[last === "~" ? number : last] ?? "undefined";
    const shift = (flags & 1) > 0 || last === "Z";
    return { ...key, name, ctrl: (flags & 4) > 0, meta: (flags & 10) > 0, shift, code };
  }
  const character = Array.from(sequence).at(-1) ?? "";
  key.meta = sequence[0] === "\x1b";
  key.name = names[character];
  if (!key.name && character <= "\x1a") {
    return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  }
  if (!/^[0-9A-Za-z]$/.test(character)) return key;
  return { ...key, name: character.toLowerCase(), shift: /[A-Z]/.test(character) };
}

/** @type {WeakSet<object>} */
const decoded = new WeakSet();

/** @type {WeakSet<Key>} The tabs that came with more text behind them, and so were pasted and not pressed. */
const pastedTabs = new WeakSet();
exports.pastedTabs = pastedTabs;

/** @type {(stream: Streams.Stream, options?: {escapeCodeTimeout?: number}) => void} */
exports.emitKeypressEvents = (stream, options) => {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder("utf8");
  let held = "";
  /** @type {TimerHandle | undefined} */
  let timer;
  /** @param {string} text */
  const emitKeys = text => {
    for (const match of text.matchAll(keyPattern)) {
      const key = keyOf(match);
      if (match[0] === "\t" && match.index + 1 < text.length) pastedTabs.add(key);
      stream.emit("keypress", match[0][0] === "\x1b" ? undefined : match[0], key);
    }
  };
  /** @param {string | Uint8Array} chunk */
  const take = chunk => {
    if (stream.listenerCount("keypress") === 0) {
      stream.removeListener("data", take).on("newListener", awaitListener);
      return;
    }
    if (timer) intrinsic("clearTimeout")(timer);
    const text = held + decoder.write(chunk);
    // Only time tells the key Escape from the start of a sequence.
    held = unfinishedPattern.exec(text.slice(-9))?.[0] ?? "";
    if (held) {
      timer = intrinsic("setTimeout")(() => {
        const alone = held;
        held = "";
        emitKeys(alone);
      }, options?.escapeCodeTimeout ?? 500);
    }
    emitKeys(text.slice(0, text.length - held.length));
  };
  /** @param {unknown} name */
  const awaitListener = name =>
    name === "keypress" && stream.removeListener("newListener", awaitListener).on("data", take);
  if (stream.listenerCount("keypress") > 0) stream.on("data", take);
  else stream.on("newListener", awaitListener);
};
