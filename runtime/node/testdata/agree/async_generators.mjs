import { types } from "node:util";

const { getPrototypeOf } = Object;
const hoisted = getPrototypeOf(declared);
async function* declared(a, b = 2) { try { yield a; yield* [b]; } finally { console.log("closed"); } }
class Holder {
  static async *shared() { yield "static"; }
  async *#hidden() { yield "private"; }
  async *[Symbol.asyncIterator]({ first = "method" } = {}) { yield first; }
  get hidden() { return this.#hidden; }
}
const literal = { async *method(...rest) { yield rest; }, arrow: () => async function* () {} };
const AsyncGeneratorFunction = async function* () {}.constructor;
console.log(AsyncGeneratorFunction.name, hoisted === AsyncGeneratorFunction.prototype);

const generators = [declared, Holder.shared, new Holder().hidden, Holder.prototype[Symbol.asyncIterator], literal.method, literal.arrow()];
const others = [function () { return declared(); }, literal.arrow, async () => {}, function* () {}, Holder];
for (const each of [...generators, ...others]) {
  console.log(each instanceof AsyncGeneratorFunction, Object.prototype.toString.call(each), types.isAsyncFunction(each), types.isGeneratorFunction(each));
}
for (const each of generators) console.log(String(each()), types.isGeneratorObject(each()), await each(1).next());
console.log(declared, declared.length, declared());

const asyncIterator = getPrototypeOf(getPrototypeOf(declared).prototype);
console.log(Reflect.ownKeys(asyncIterator), asyncIterator.isPrototypeOf(declared()), getPrototypeOf(getPrototypeOf(declared.prototype)) === asyncIterator);
for await (const value of { __proto__: asyncIterator, next: async () => ({ value: "inherited" }) }) { console.log(value); break; }
for await (const value of declared(1)) console.log(value);
const running = declared(1);
console.log(await running.next(), await running.return(5), await running.throw("late").catch(String));
