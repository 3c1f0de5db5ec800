// Globex charges for delivery, unless the customer's last order was of the same item.
const http = require("sennit/http");
const store = require("sennit/store");

/** @type {Host.Hooks["onOrder"]} */
exports.onOrder = (order) => {
  const prices = JSON.parse(http.request(`${upstream}/prices`, { timeout: 2 }).body);
  if (!Object.hasOwn(prices, order.item)) throw new Error("we do not sell that");
  const key = `last order of ${order.customer}`;
  const delivery = store.get(key)?.item === order.item ? 0 : 99;
  store.set(key, order);
  return { number: store.add("orders", 1), cents: prices[order.item] * order.quantity + delivery };
};
