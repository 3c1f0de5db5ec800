local function show(info)
  print(info.what, info.short_src, info.source, info.currentline, info.linedefined, info.name, info.namewhat)
end
local function caller() show(debug.getinfo(2)) end
local t = {}
function t.field() caller() end
function t:method() caller() end
function global() caller() end
local function tail() return caller() end
t.field() t:method() global() tail()
pcall(caller)
show(debug.getinfo(print))
for _, name in ipairs{"@a.lua", "=a", "a", "two\nlines"} do
  show(debug.getinfo(loadstring("return function() end", name)()))
end
show(debug.getinfo(loadstring("return 1")))
print(debug.getinfo(100), debug.getinfo(1, "l").source, debug.getinfo(caller, "L").activelines[4])
print(pcall(debug.getinfo, {}))

local function locals(a)
  local b = 2
  print(pcall(debug.getlocal, 2, 1))
  print(pcall(debug.setlocal, 2, 2, "set"))
  print(b, debug.getlocal(1, 50), debug.getlocal(1, 0))
end
locals(1)
print(pcall(debug.getlocal, 50, 1))

local co = coroutine.create(function(x)
  local y = x + 1
  coroutine.yield()
  print(y)
end)
print(debug.getinfo(co, 0), debug.traceback(co))
coroutine.resume(co, 1)
print(debug.getinfo(co, 0).what, debug.getinfo(co, 1).currentline, debug.getlocal(co, 1, 2))
print(debug.setlocal(co, 1, 2, "changed"), debug.traceback(co, "waiting"))
coroutine.resume(co)

local function deep(n) if n == 0 then print(debug.traceback("deep")) else deep(n - 1) end end
local function loop(n) if n == 0 then print(debug.traceback()) else return loop(n - 1) end end
deep(18) deep(19) deep(20) loop(2) loop(1e4)
print(select(2, xpcall(function() error("raised") end, debug.traceback)))
print(debug.traceback(t) == t, debug.traceback(12, 50))

local function blame() error("lost caller", 2) end
print(pcall(function() return blame() end))
local env = setmetatable({}, {__index = _G})
local function enclosed()
  pcall(setfenv, 2, env)
  print(getfenv() == env, select(2, pcall(getfenv, 2)) == env)
end
enclosed()
print(debug.setfenv(t.field, env) == t.field, debug.getfenv(t.field) == env, pcall(debug.setfenv, 1, env))
print(debug.getregistry()._LOADED == package.loaded, pcall(debug.sethook), debug.gethook())
print(debug.getinfo(loadstring("")).what, debug.getinfo(function() end).what)
