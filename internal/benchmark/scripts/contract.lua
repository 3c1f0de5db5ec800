-- Squares the matrix in a text file as often as asked, and prints the sum of the product's first row.
local tensor = require("sennit.tensor")

local left = tensor.read(arg[1], { names = { "I", "K" }, bits = tonumber(arg[2]) == 32 and 32 or 64 })
local right = left:rename({ I = "K", K = "J" })
local product = left
for _ = 1, tonumber(arg[3]) do
  product = left:contract(right, "K")
end
print(("%.0f"):format(product:get({ I = 1 }):sum("J"):item()))
