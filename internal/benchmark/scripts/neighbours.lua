-- For each of the first 50 words in a text file of embeddings, prints the tenth greatest cosine.
local tensor = require("sennit.tensor")

local words = tensor.read(arg[1], { names = { "word", "D" }, bits = 32 }):normalize("D")
for position = 1, 50 do
  local nearest = words:contract(words:get({ word = position }), "D"):top(10)
  print(("%.3f"):format(nearest[10].value))
end
