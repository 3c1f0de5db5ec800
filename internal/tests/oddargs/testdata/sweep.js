// Calls each function and getter that the globals and modules hold, and tells what came of it.
async function attempt(call) {
  try {
    const started = call();
    if (started instanceof require("events")) started.on("error", () => {});
    const result = await Promise.race([started, new Promise((resolve) => setTimeout(resolve, 5000).unref())]);
    return typeof result;
  } catch (error) {
    return `error: ${error?.message}`;
  }
}

// These would end the sweep, wait, or leave work behind.
const skipped = /^(exit|reallyExit|abort|destroy|kill|exec|execFile|spawn|sweep|constructor|caller|arguments|once|race|any|__.*|setTimeout|setInterval)$/;

exports.sweep = async (modules) => {
  const outcomes = {};
  const seen = new Set();
  async function visit(path, holder, depth) {
    if (Object(holder) !== holder || seen.has(holder) || depth > 2) return;
    seen.add(holder);
    for (const name of Object.getOwnPropertyNames(holder).filter((each) => !skipped.test(each)).sort()) {
      let value;
      const found = (outcomes[path + name] = [await attempt(() => void (value = holder[name]))]);
      if (typeof value === "function") {
        const self = holder === Date.prototype ? new Date(0) : holder;
        for (const args of [[], ["file.txt"], ["file.txt", "other.txt"]]) {
          found.push(await attempt(() => Reflect.apply(value, self, args)));
        }
        found.push(await attempt(() => Reflect.construct(value, [])));
      }
      if (name !== "prototype" || holder === Date) await visit(`${path}${name}.`, value, depth + 1);
    }
  }
  const lazy = { console, process, performance, crypto, Buffer, URL, TextEncoder, TextDecoder, structuredClone };
  for (const name of modules) {
    await attempt(() => (lazy[name] = require(name)));
  }
  for (const [name, value] of Object.entries(lazy)) await visit(`${name}.`, value, 1);
  await visit("", globalThis, 0);
  return outcomes;
};
