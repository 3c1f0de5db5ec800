local yield, wrap = coroutine.yield, coroutine.wrap
local function tail(...) return yield(...) end
local co = wrap(function(...)
  local a, b, c = yield(...)
  print(a, b, c)
  print(tail(1), tail(2, 3))
  print((tail()), select("#", yield()))
  setmetatable({}, {__call = function(_, x) return yield(x) end})("call")
  return yield("last")
end)
print(co(1, nil))
for i = 1, 7 do print(co(unpack({"a", "b", "c"}, 1, i % 4))) end
print((pcall(co)))

-- The function yields once, and is resumed with "given".
local function passes(f)
  local thread = coroutine.create(f)
  local ok, message = coroutine.resume(thread)
  print(ok, not ok and message:match("yield across"), select(2, coroutine.resume(thread, "given")))
end
local function indirect() return (tail()) end
for _, f in ipairs({yield, tail, indirect}) do
  local events = {}
  for event in ("index newindex add mod unm concat lt eq call"):gmatch("%a+") do events["__" .. event] = f end
  local t, u = setmetatable({}, events), setmetatable({}, events)
  passes(function() return t.x, 1 end)
  passes(function() t[1] = 1 return rawget(t, 1) end)
  passes(function() return t + 1, 2 end)
  passes(function() return 1 % t end)
  passes(function() return -t end)
  passes(function() return "a" .. "b" .. t .. "c" .. 1 end)
  passes(function() return t < u end)
  passes(function() if t <= u then return "yes" end return "no" end)
  passes(function() return t ~= u end)
  passes(function() for x in f do return x end end)
  passes(function() return pcall(f) end)
  passes(function() return pcall(pcall, t) end)
  passes(function() return xpcall(function(x) error(f() .. x, 0) end, string.upper, "!") end)
  passes(function() table.sort({1, 2}, f) end)
  passes(function() return ("a"):gsub(".", f) end)
end

local function descend(n) if n > 0 then yield(n) descend(n - 1) yield(n) end end
local sum = 0
for n in wrap(function() descend(150) end) do sum = sum + n end
print(sum)
print(select(2, pcall(wrap(function() local function f() f() end f() end))):match("stack overflow"))
print(wrap(function() local x = 7; yield = nil; return select(2, debug.getlocal(1, 1)) end)())
