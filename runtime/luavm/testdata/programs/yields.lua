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

local function refused(f)
  local thread = coroutine.create(function() yield() f() end)
  coroutine.resume(thread)
  local ok, message = coroutine.resume(thread)
  print(ok, message:match("yield across"))
end
local function indirect() tail() end
for _, f in ipairs({yield, tail, indirect}) do
  local t = setmetatable({}, {__index = f, __newindex = f, __add = f, __mod = f, __concat = f, __lt = f})
  local key = 1
  refused(function() return t.x end)
  refused(function() t[key] = 1 end)
  refused(function() return t + 1 end)
  refused(function() return t % 1 end)
  refused(function() return t .. "" end)
  refused(function() return t < t end)
  refused(function() for _ in f do end end)
  refused(function() table.sort({1, 2}, f) end)
  refused(function() error(select(2, pcall(f))) end)
end

local function descend(n) if n > 0 then yield(n) descend(n - 1) yield(n) end end
local sum = 0
for n in wrap(function() descend(150) end) do sum = sum + n end
print(sum)
print(select(2, pcall(wrap(function() local function f() f() end f() end))):match("stack overflow"))
print(wrap(function() local x = 7; yield = nil; return select(2, debug.getlocal(1, 1)) end)())
