-- Prints the number of lines in a file, with Lua's own library.
---@type integer
local count = 0
for _ in io.lines(arg[1]) do count = count + 1 end
print(count)
