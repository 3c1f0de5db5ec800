// The gateway rules of acme: who may call what, and how often.
const json = require("sennit/json");
const store = require("sennit/store");

const roles = {
  reader: new Set(["orders", "products"]),
  clerk: new Set(["orders", "products", "refunds"]),
  admin: new Set(["orders", "products", "refunds", "users"]),
};

const routes = [
  { method: "GET", pattern: /^\/orders\/(\d+)$/, area: "orders", cost: 1 },
  { method: "GET", pattern: /^\/orders$/, area: "orders", cost: 5 },
  { method: "POST", pattern: /^\/orders$/, area: "orders", cost: 10 },
  { method: "GET", pattern: /^\/products\/([\w-]+)$/, area: "products", cost: 1 },
  { method: "POST", pattern: /^\/refunds\/(\d+)$/, area: "refunds", cost: 20 },
  { method: "DELETE", pattern: /^\/users\/(\d+)$/, area: "users", cost: 50 },
];

const budget = 1e12;
const hidden = ["password", "card_number", "secret", "token"];

function findRoute(request) {
  return routes.find((route) => route.method === request.method && route.pattern.test(request.path));
}

function isAllowed(token, area) {
  return Object.hasOwn(roles, token) && roles[token].has(area);
}

function redact(value) {
  if (value === null || typeof value !== "object") {
    return value;
  }
  for (const field of hidden) {
    if (field in value) {
      value[field] = "[hidden by acme]";
    }
  }
  for (const [key, item] of Object.entries(value)) {
    value[key] = redact(item);
  }
  return value;
}

function summarize(orders) {
  let total = 0;
  let largest = null;
  for (const order of orders) {
    total += order.price * order.quantity;
    if (!largest || order.price > largest.price) {
      largest = order;
    }
  }
  return { count: orders.length, total, largest: largest?.id };
}

exports.onRequest = (request) => {
  const route = findRoute(request);
  if (!route) {
    return 404;
  } else if (!isAllowed(request.token, route.area)) {
    console.log(`acme refused ${request.method} ${request.path}`);
    return 403;
  } else if (store.add("spent", route.cost) > budget) {
    return 429;
  }
  return 200;
};

exports.onResponse = (response) => {
  if (response.status >= 500) {
    store.add("failures", 1);
    return { status: 502, body: json.encode({ error: "acme is unavailable", retry: true }) };
  }
  const body = redact(json.decode(response.body));
  if (body.orders) {
    body.summary = summarize(body.orders);
  }
  return { status: response.status, body: json.encode(body) };
};

exports.onMidnight = () => {
  const report = { spent: store.get("spent") ?? 0, failures: store.get("failures") ?? 0 };
  store.delete("spent");
  store.delete("failures");
  store.set("yesterday", report);
  return report;
};
