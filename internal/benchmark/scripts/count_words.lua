-- Usage: count_words.lua FILE. Prints how many different words it has, and how often the most frequent occurs.
local files, text = require("sennit.files"), require("sennit.text")

local counts, different, most = {}, 0, 0
for line in files.lines(arg[1]) do
  for _, word in ipairs(text.fields(line)) do counts[word] = (counts[word] or 0) + 1 end
end
for _, count in pairs(counts) do different, most = different + 1, math.max(most, count) end
print(different .. " " .. most)
