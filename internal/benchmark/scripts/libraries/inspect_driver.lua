-- Shows tables that have shared parts, cycles and metatables. The argument is the folder of libraries.
package.path, package.cpath = arg[1] .. "/?.lua", ""
local inspect = require("inspect")

local shop = { name = "The \"Corner\" Shop", orders = {} }
local kind = { kind = "order" }
for i = 1, 300 do
  local items = {}
  for j = 1, 1 + i % 4 do items[j] = { code = "part-" .. i * j, count = j, price = i * j / 4 } end
  shop.orders[i] = setmetatable({
    id = i,
    shop = shop,
    items = items,
    paid = i % 3 == 0,
    ["ship to"] = { street = i .. " High Street\nBack door", floors = { i % 5, i % 7 } },
  }, kind)
end

for _ = 1, 6 do
  print(inspect(shop))
  print(inspect(shop, { depth = 3, newline = " ", indent = "" }))
end
