-- Scaled dot-product attention with two heads. Axes pair by name, so nothing is transposed.
local floats, tensor = require("sennit.floats"), require("sennit.tensor")

local q = tensor.new({ { { 1, 0 }, { 0, 2 } }, { { 1, 1 }, { -1, 0.5 } } }, { "H", "T.q", "D" })
local k = tensor.new({ { { 1, 2 }, { 0, 1 }, { -1, 0 } }, { { 2, 0 }, { 0.5, 1 }, { 1, -1 } } }, { "H", "T.k", "D" })
local v = tensor.new({ { { 1, 0 }, { 0, 1 }, { 2, 2 } }, { { 3, 1 }, { -1, 0 }, { 0, 4 } } }, { "H", "T.k", "V" })

local weights = (q:contract(k, "D") / math.sqrt(q:size("D"))):softmax("T.k")
local mixed = weights:contract(v, "T.k"):align_to({ "T.q", "H", "V" }):flatten({ "H", "V" }, "E")
print(table.concat(mixed:names(), " "), floats.format(mixed:values(), { digits = 4 }))
