-- Under -race, none of these values may be taken for a function.
local text, proxy = ("x"):rep(3), newproxy(true)
print(debug.getlocal(1, 1))
print((pcall(function() for _ in text, {} do end end)))
getmetatable(proxy).__call = function(_, _, last) if not last then return "once" end end
for item in proxy, {} do print(item) end
getmetatable(proxy).__len = setmetatable({}, {__call = function() return 7 end})
print(#proxy)
