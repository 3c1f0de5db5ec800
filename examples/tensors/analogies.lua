-- Man is to king as woman is to what? Usage: sennit examples/tensors/analogies.lua [EMBEDDINGS]
local path, tensor = require("sennit.path"), require("sennit.tensor")

---@type string
local file = arg[1] or path.join({ path.dirname(arg[0]), "words.vec" })
local words = tensor.read(file, { names = { "word", "D" }, bits = 32 }):normalize("D")
local query = words:get({ word = "king" }) - words:get({ word = "man" }) + words:get({ word = "woman" })
for _, hit in ipairs(words:contract(query:normalize("D"), "D"):top(3)) do
  print(("%s %.3f"):format(hit.label, hit.value))
end
