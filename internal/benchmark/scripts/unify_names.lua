-- Usage: unify_names.lua COUNT. Prints the total length of the names that so many pairs unify to.
local dims = require("sennit.dims")

local names, total = { "N", "C", "C.in", "C.out", "*", "height", "height.padded" }, 0
for i = 0, assert(tonumber(arg[1])) - 1 do
  total = total + #(dims.unify(names[i % 7 + 1], names[i % 5 + 1]) or "")
end
print(total)
