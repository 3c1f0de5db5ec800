-- Usage: tensor_work.lua MATRIX WORK COUNT. Prints the logarithm of the length of the last result.
local tensor = require("sennit.tensor")

local x = tensor.load(arg[1], { names = { "N", "D" } })
local row, other = x:mean("N"), x:rename({ N = "D", D = "E" })
local works = {
  exp = function() return x:exp() end,
  softmax = function() return x:softmax("N"):softmax("D") end,
  arithmetic = function() return x:mul(x):sub(row):div(3) end,
  rows = function() return x:sum("D"):add(x:max("D")):add(x:std("D")) end,
  columns = function() return x:sum("N"):add(x:max("N")):add(x:std("N")) end,
  contract = function() return x:contract(other, "D") end,
}
local result = x
for _ = 1, tonumber(arg[3]) do
  result = works[arg[2]]()
end
print(("%.3f"):format(math.log(result:norm():item())))
