-- Finds three centers among the rows of a table, by k-means. Usage: sennit examples/tensors/kmeans.lua [TABLE]
local floats, path, tensor = require("sennit.floats"), require("sennit.path"), require("sennit.tensor")

---@type string
local file = arg[1] or path.join({ path.dirname(arg[0]), "ropes.csv" })
local points = tensor.read(file, { names = { "N", "D" } })
local centers = points:shuffle("N", 7):slice("N", 1, 3):rename({ N = "K" }):with_labels("K")
for _ = 1, 20 do
  local members = (points - centers):norm("D"):argmin("K"):eq(tensor.range("K", 3))
  local counts = members:sum("N")
  centers = counts:where(members:contract(points, "N") / counts, centers) -- A center with no members stays put.
end
print(floats.format(centers:values(), { digits = 4 }))
