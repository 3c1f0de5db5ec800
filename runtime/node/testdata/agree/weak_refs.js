const target = {}, token = {}, symbol = Symbol("token"), registry = new FinalizationRegistry(() => {});
for (const use of [
  () => new WeakRef(target).deref() === target, () => new WeakRef(symbol).deref(), () => new WeakRef(1),
  () => new WeakRef(Symbol.for("a")), () => WeakRef(target), () => WeakRef.prototype.deref.call({}),
  () => `${new WeakRef(target)} ${registry}`, () => structuredClone(new WeakRef(target)),
  () => structuredClone(registry),
  () => new FinalizationRegistry(), () => registry.register(1), () => registry.register(target, target),
  () => registry.register(target, 1, 1), () => registry.unregister(),
  ...[token, symbol].map(t => () => [registry.register(target, 1, t), registry.unregister(t), registry.unregister(t)]),
  () => [typeof MessagePort, target instanceof MessagePort],
]) {
  try {
    console.log(use());
  } catch (error) {
    console.log(error.name);
  }
}
