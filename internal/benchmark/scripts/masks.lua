-- Repeats a step on the points in a file, and prints the sum of the last result. Usage: masks.lua WAY FILE COUNT
local tensor = require("sennit.tensor")

local way, points = arg[1], tensor.load(arg[2], { names = { "N", "D" } })
local result = points:slice("N", 1, 8):rename({ N = "K" })
for _ = 1, tonumber(arg[3]) do
  if way == "kmeans" then
    local nearness = points:contract(result, "D") - (result * result):sum("D") / 2
    local members = nearness:argmax("K"):eq(tensor.range("K", 8))
    result = members:contract(points, "N") / members:sum("N"):maximum(1)
  elseif way == "masks" then
    result = points:gt(1):where(points:tanh(), points:maximum(0))
  else
    result = points:quantile("D", 0.9) - points:quantile("N", 0.5):mean()
  end
end
print(("%.3f"):format(result:sum():item()))
