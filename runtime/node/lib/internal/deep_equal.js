const { handlesDiffer, kindOf, namedKeys } = require("native/util");

/** @param {unknown} value @returns {value is object} */
const isObject = value => typeof value === "object" && value !== null;

/** @param {object} object @param {string | symbol} key */
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);

/** @param {object} object */
const tagOf = object => Object.prototype.toString.call(object);

/** @param {ArrayBuffer | ArrayBufferView} data */
const bytesOf = data =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

/** @param {ArrayLike<unknown>} a @param {ArrayLike<unknown>} b */
function sameItems(a, b) {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** @param {unknown} a @param {unknown} b */
// oxlint-disable-next-line eqeqeq
const looselyEqual = (a, b) => a == b || Object.is(a, b);

class Comparison {
  /**
   * The pairs that are being compared, which count as equal when a cycle leads back to them.
   * @type {Map<object, object[]>}
   */
  open = new Map();

  /** @param {boolean} strict */
  constructor(strict) {
    this.strict = strict;
  }

  /** @param {unknown} a @param {unknown} b @returns {boolean} */
  equal(a, b) {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return !this.strict && !isObject(a) && !isObject(b) && looselyEqual(a, b);
    if (tagOf(a) !== tagOf(b) || this.strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    const partners = this.open.get(a) ?? [];
    if (partners.includes(b)) return true;
    this.open.set(a, [...partners, b]);
    const equal = this.sameContents(a, b) && this.sameProperties(a, b);
    if (partners.length > 0) this.open.set(a, partners);
    else this.open.delete(a);
    return equal;
  }

  /** @param {object} object */
  keysOf(object) {
    const keys = kindOf(object) === "TypedArray" ? namedKeys(object) : Object.keys(object);
    const symbols = this.strict ? Object.getOwnPropertySymbols(object) : [];
    return [...keys, ...symbols].filter(key => isEnumerable(object, key));
  }

  /** @param {object} a @param {object} b @param {string | symbol} key */
  sameAt(a, b, key) { return this.equal(Reflect.get(a, key), Reflect.get(b, key)); }

  /** @param {object} a @param {object} b */
  sameProperties(a, b) {
    const keys = this.keysOf(a);
    return keys.length === this.keysOf(b).length && keys.every(key => isEnumerable(b, key) && this.sameAt(a, b, key));
  }

  /**
   * Compares what two objects hold other than in enumerable properties.
   * @template {object} T
   * @param {T} a
   * @param {T} b
   */
  sameContents(a, b) {
    /** @param {string[]} keys */
    const sameAtAll = (...keys) => keys.every(key => this.sameAt(a, b, key));
    if (Array.isArray(a)) return sameAtAll("length");
    if (a instanceof Error || b instanceof Error) return sameAtAll("message", "name", "cause", "errors");
    const kind = kindOf(a);
    const otherKind = kindOf(b);
    if ((kind === "Handle" || otherKind === "Handle") && handlesDiffer(a, b)) return false;
    if (kind !== otherKind) return kind === "Proxy" || otherKind === "Proxy";
    const [first, second] = [Object(a), Object(b)];
    switch (kind) {
      case "Date":
      case "Box":
        return Object.is(first.valueOf(), second.valueOf());
      case "RegExp":
        return sameAtAll("source", "flags", "lastIndex");
      case "TypedArray":
        return this.strict ? sameItems(bytesOf(first), bytesOf(second)) : sameItems(first, second);
      case "ArrayBuffer":
      case "DataView":
        return sameItems(bytesOf(first), bytesOf(second));
      case "Set":
        return this.sameEntries(new Map(first.entries()), new Map(second.entries()));
      case "Map":
        return this.sameEntries(first, second);
      default:
        return tagOf(a) !== "[object URL]" || sameAtAll("href");
    }
  }

  /** @param {Map<unknown, unknown>} a @param {Map<unknown, unknown>} b */
  sameEntries(a, b) {
    if (a.size !== b.size) return false;
    const unmatched = new Map(b);
    const rest = [...a].filter(([key, value]) =>
      !(b.has(key) && this.equal(value, b.get(key)) && unmatched.delete(key)));
    return rest.every(([key, value]) => {
      for (const [otherKey, otherValue] of unmatched) {
        if (this.equal(key, otherKey) && this.equal(value, otherValue)) return unmatched.delete(otherKey);
      }
      return false;
    });
  }
}

module.exports = {
  looselyEqual,
  /** @param {unknown} a @param {unknown} b */
  isDeepEqual: (a, b) => new Comparison(false).equal(a, b),
  /** @param {unknown} a @param {unknown} b */
  isDeepStrictEqual: (a, b) => new Comparison(true).equal(a, b),
};
