-- The gateway rules of acme: who may call what, and how often.
local json = require("sennit.json")
local store = require("sennit.store")

local roles = {
  reader = { orders = true, products = true },
  clerk = { orders = true, products = true, refunds = true },
  admin = { orders = true, products = true, refunds = true, users = true },
}

local routes = {
  { method = "GET", pattern = "^/orders/(%d+)$", area = "orders", cost = 1 },
  { method = "GET", pattern = "^/orders$", area = "orders", cost = 5 },
  { method = "POST", pattern = "^/orders$", area = "orders", cost = 10 },
  { method = "GET", pattern = "^/products/([%w-]+)$", area = "products", cost = 1 },
  { method = "POST", pattern = "^/refunds/(%d+)$", area = "refunds", cost = 20 },
  { method = "DELETE", pattern = "^/users/(%d+)$", area = "users", cost = 50 },
}

local budget = 1e12
local hidden = { "password", "card_number", "secret", "token" }

local function find_route(request)
  for _, route in ipairs(routes) do
    if route.method == request.method and request.path:match(route.pattern) then
      return route
    end
  end
end

local function is_allowed(token, area)
  local role = roles[token]
  return role ~= nil and role[area] == true
end

local function redact(value)
  if type(value) ~= "table" then
    return value
  end
  for _, field in ipairs(hidden) do
    if value[field] ~= nil then
      value[field] = "[hidden by acme]"
    end
  end
  for key, item in pairs(value) do
    value[key] = redact(item)
  end
  return value
end

local function summarize(orders)
  local total, largest = 0, nil
  for _, order in ipairs(orders) do
    total = total + order.price * order.quantity
    if not largest or order.price > largest.price then
      largest = order
    end
  end
  return { count = #orders, total = total, largest = largest and largest.id }
end

local hooks = {}

function hooks.on_request(request)
  local route = find_route(request)
  if not route then
    return 404
  elseif not is_allowed(request.token, route.area) then
    print(("acme refused %s %s"):format(request.method, request.path))
    return 403
  elseif store.add("spent", route.cost) > budget then
    return 429
  end
  return 200
end

function hooks.on_response(response)
  if response.status >= 500 then
    store.add("failures", 1)
    return { status = 502, body = json.encode({ error = "acme is unavailable", retry = true }) }
  end
  local body = redact(json.decode(response.body))
  if body.orders then
    body.summary = summarize(body.orders)
  end
  return { status = response.status, body = json.encode(body) }
end

function hooks.on_midnight()
  local report = { spent = store.get("spent") or 0, failures = store.get("failures") or 0 }
  store.delete("spent")
  store.delete("failures")
  store.set("yesterday", report)
  return report
end

return hooks
