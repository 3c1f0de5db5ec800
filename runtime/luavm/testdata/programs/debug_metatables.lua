local far = {[20240101] = "far"}
far[-1], far[5e7] = "negative", "farther"
print(debug.getmetatable(far))
local locked = {__metatable = "locked", __index = function() return "absent" end}
print(debug.setmetatable(far, locked), debug.getmetatable(far) == locked, getmetatable(far))
print(far[20240101], far[5e7], far.other)
print(debug.setmetatable(far, nil), debug.getmetatable(far), far[5e7], far.other)
print(pcall(debug.setmetatable, far))
