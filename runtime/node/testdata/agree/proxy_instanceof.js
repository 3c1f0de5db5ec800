class Base {}
class Derived extends Base {}
const plain = new Proxy(Base, {}), swapped = new Proxy(function () {}, { get: (target, key) => (key === "prototype" ? Array.prototype : target[key]) });
for (const type of [plain, new Proxy(plain, {}), swapped, plain.bind(), new Proxy(Base.bind(), {}), new Proxy(() => {}, {}), new Proxy({}, {})]) {
  console.log([new Derived(), [], 1].map(value => {
    try { return value instanceof type; } catch (error) { return error.name; }
  }));
}
