-- Reads embeddings, converts a UTF-16 file, unifies dimension names and solves a word analogy.
-- Usage: sennit examples/tour/tour.lua [EMBEDDINGS [ENCODING]]
local sennit = require("sennit")
local files, floats, utf, dims = sennit.files, sennit.floats, sennit.utf, sennit.dims

---@type string
local here = arg[0]:match("^(.-)[^/\\]*$")

local stats = floats.stats()
for row in files.rows(arg[1] or here .. "words.vec", { encoding = arg[2] }) do
  stats:add(row.values)
end
print(stats:count() .. " words, column means: " .. floats.format(stats:mean(), { digits = 6 }))

local greeting = sennit.text.trim(utf.decode(files.read_bytes(here .. "greeting.txt"), "utf-16"))
print(greeting .. " has " .. utf.length(greeting) .. " code points")

print("C.in and C.out unify as " .. dims.unify("C.in", "C.out"))

local words = sennit.tensor.read(here .. "../tensors/words.vec", { names = { "word", "D" } }):normalize("D")
local query = words:get({ word = "king" }) - words:get({ word = "man" }) + words:get({ word = "woman" })
print("king - man + woman is nearest to " .. words:contract(query, "D"):top(1)[1].label)
