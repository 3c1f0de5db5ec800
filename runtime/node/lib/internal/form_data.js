// https://xhr.spec.whatwg.org/#interface-formdata

const { Blob, File, bytes, decode, encode, join } = require("internal/blob");
const { defineInterface, defineIterable, requireArguments } = require("internal/webidl");

/** @typedef {[name: string, value: string | InstanceType<typeof File>]} Entry */

/** @param {unknown} value */
const text = value => `${value}`.toWellFormed();

/** @param {unknown[]} args a name, a value, and perhaps the name of a file @returns {Entry} */
function entryOf(args) {
  requireArguments(args.length, "name", "value");
  const [name, value, fileName] = args;
  if (value instanceof File && fileName === undefined) return [text(name), value];
  if (value instanceof Blob) return [text(name), new File([value], text(fileName ?? "blob"), value)];
  // A package's own Blob can be read only later, and must not be sent as "[object Blob]".
  if (args.length > 2 || /^(Blob|File)$/.test(Object(value)[Symbol.toStringTag])) {
    throw new TypeError("Failed to execute 'append' on 'FormData': parameter 2 is not of type 'Blob'");
  }
  return [text(name), text(value)];
}

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  /** @param {undefined} [form] */
  constructor(form) {
    if (form !== undefined) {
      throw new TypeError("FormData constructor: Argument 1 could not be converted to: undefined.");
    }
  }

  /** @param {unknown[]} args */
  append(...args) { this.#entries.push(entryOf(args)); }
  /** @param {string} name */
  delete(name) { this.#entries = this.#entries.filter(entry => entry[0] !== text(name)); }
  /** @param {string} name */
  getAll(name) { return this.#entries.filter(entry => entry[0] === text(name)).map(entry => entry[1]); }
  /** @param {string} name */
  get(name) { return this.getAll(name)[0] ?? null; }
  /** @param {string} name */
  has(name) { return this.getAll(name).length > 0; }

  /** @param {unknown[]} args */
  set(...args) {
    const added = entryOf(args), first = this.#entries.findIndex(entry => entry[0] === added[0]);
    this.delete(added[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, added);
  }

  /** @returns {Generator<Entry>} */
  *entries() { for (let i = 0; i < this.#entries.length; i++) yield [...this.#entries[i]]; }
}
defineIterable(FormData);
defineInterface(FormData);

/** @param {string} value */
const withCRLF = value => value.replace(/\r\n?|\n/g, "\r\n");

/** @param {string} name */
const quote = name => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;

/**
 * https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#multipart-form-data
 * @param {FormData} form
 */
function encodeForm(form) {
  const random = new Uint8Array(16);
  require("native/crypto").fillRandom(random);
  const boundary = `----formdata-${require("native/buffer").decode(random, "hex", 0, random.length)}`;
  const pieces = [...form.entries()].flatMap(([name, value]) => {
    const start = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCRLF(name))}`;
    if (typeof value === "string") return [encode(`${start}\r\n\r\n${withCRLF(value)}\r\n`)];
    const type = value.type || "application/octet-stream";
    const head = `${start}; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`;
    return [encode(head), value[bytes], encode("\r\n")];
  });
  return { data: join([...pieces, encode(`--${boundary}--\r\n`)]), type: `multipart/form-data; boundary=${boundary}` };
}

/** @param {string} name */
const unquote = name => name.replace(/%(22|0D|0A)/g, decodeURIComponent);

/** @param {Uint8Array} data @param {string} type */
function decodeForm(data, type) {
  const form = new FormData();
  if (/^application\/x-www-form-urlencoded\s*(;|$)/i.test(type)) {
    const { URLSearchParams } = require("internal/url_search_params");
    for (const [name, value] of new URLSearchParams(`?${decode(data)}`)) form.append(name, value);
    return form;
  }
  if (!/^multipart\/form-data\s*(;|$)/i.test(type)) {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  const parts = require("native/body").formParts(data, type);
  if (!parts) throw new TypeError("Failed to parse body as FormData.");
  for (const part of parts) {
    form.append(unquote(part.name), part.filename === undefined ? decode(new Uint8Array(part.data))
      : new File([part.data], unquote(part.filename), { type: part.type || "text/plain" }));
  }
  return form;
}

module.exports = { FormData, encodeForm, decodeForm };
