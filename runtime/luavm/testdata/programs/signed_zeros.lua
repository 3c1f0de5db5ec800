-- No zero is written here, since Lua 5.1 keeps one constant for both.
local zero = tonumber("0")
local values = {zero, -zero, 1, -1, 1e-300, -1e-300, math.huge, -math.huge}
local function sign(x) return x ~= zero and "." or 1 / x > zero and "+" or "-" end
local function row(name, f)
  local signs = {}
  for _, a in ipairs(values) do
    for _, b in ipairs(values) do signs[#signs + 1] = sign(f(a, b)) end
  end
  print(name, table.concat(signs))
end
row("+", function(a, b) return a + b end)
row("-", function(a, b) return a - b end)
row("*", function(a, b) return a * b end)
row("/", function(a, b) return a / b end)
row("%", function(a, b) return a % b end)
row("^", function(a, b) return a ^ b end)
row("constants", function(a) return -a * 2 / -4 end)
row("literal", function() return -0 end)
row("text", function(a, b) return tonumber(("%.17g"):format(tostring(a) * b)) or 1 end)
row("for", function(a, b) for i = a, a, b do return i end end)
row("pcall", function(a, b) return select(2, pcall(function() return a * b end)) end)
row("coroutine", function(a, b) return coroutine.wrap(function() return a * b end)() end)
row("metamethod", function(a, b)
  local t = setmetatable({}, {__index = function() return a * b end})
  return coroutine.wrap(function(u) return u.x end)(t)
end)
for name in ("abs ceil floor sqrt sin tan asin atan sinh tanh deg rad modf frexp"):gmatch("%a+") do
  row(name, function(a) return (math[name](a)) end)
end
for name in ("fmod pow atan2 min max"):gmatch("%w+") do row(name, math[name]) end
row("fraction", function(a) return select(2, math.modf(a)) end)
row("ldexp", function(a) return math.ldexp(a, -2000) end)
print(-zero, -zero .. "", ("%g %.1f %d %s"):format(-zero, -zero, -zero, -zero), table.concat({-zero}))
