-- Prints the number of lines in a file.
local files = require("sennit.files")

---@type integer
local count = 0
for _ in files.lines(arg[1]) do count = count + 1 end
print(count)
