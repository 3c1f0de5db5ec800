-- Acme takes a tenth off for a customer who has ordered before.
local http = require("sennit.http")
local json = require("sennit.json")
local store = require("sennit.store")

---@type Host.Hooks
local hooks = {
  on_order = function(order)
    local prices = json.decode(http.request(upstream .. "/prices", { timeout = 2 }).body)
    local cents = assert(prices[order.item], "we do not sell that") * order.quantity
    if store.add("orders of " .. order.customer, 1) > 1 then
      cents = math.floor(cents * 9 / 10)
    end
    return { number = store.add("orders", 1), cents = cents }
  end,
}

return hooks
