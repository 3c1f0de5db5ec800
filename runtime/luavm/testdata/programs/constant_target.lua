-- Writing to a field of something that is no table is an error, and touches no table.
local objects = {"12", "-1", "1 + 2", "0.5", "2 ^ 3", "7 % 4", "-0", '"text"', '"a" .. "b"', "#'abc'", "true", "nil",
  "not 1", "1 < 2", "true and 5", "nil or 'x'", "false and cart", "function() end", "..."}
local statements = {"(%s).total = 3", "(%s)['total'] = 3", "(%s)[1] = 3", "(%s).total, spare = 3, 4",
  "spare, (%s).total = 3, 4", "(%s).total = tostring(3)", "(%s).total = same and 3", "(%s).__call = 3"}
for _, object in ipairs(objects) do
  local seen = {}
  for _, statement in ipairs(statements) do
    local cart = {}
    local run = assert(loadstring("local cart = ...; return function(...) local same, also, spare = cart, cart; " ..
      statement:format(object) .. " end"))(cart)
    local ok, message = pcall(run)
    assert(not ok and next(cart) == nil, statement:format(object))
    seen[message:match("attempt to index.-a (%a+) value") or message] = true
  end
  for kind in pairs(seen) do print(object, kind) end
end

local cart = {};
(cart or 1).a = 1;
(nil or cart).b = 2;
(true and cart).c = 3;
({}).d = 4
print(cart.a, cart.b, cart.c, cart.d)

getmetatable("").__newindex = function(...) print(...) end;
("text").total = 3
