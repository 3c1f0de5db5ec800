-- Usage: print_lines.lua print|write COUNT. Both Sennit and lua5.1 run this file.
local count = assert(tonumber(arg[2]))
if arg[1] == "print" then
  for i = 1, count do print("line " .. i) end
else
  for i = 1, count do io.write("line ", i, "\n") end
end
