-- What each kind of step does to sizes. The dims module decides the names.
local dims = require("sennit.dims")
local json = require("sennit.json")
local format = require("pipeline.format")

---@alias Size integer|false A size, or false if it is unknown.

---@class Axes
---@field names string[]
---@field shape Size[]

---@class Operation
---@field inputs integer? How many tensors it takes; any number if absent.
---@field required? table<string, Check>
---@field optional? table<string, Check>
---@field run fun(step: table<string, any>, tensors: Axes[]): string[], Size[]

---@type table<string, Operation>
local steps = {}

local names_list = format.list_of(format.name)

---@param tensor Axes
---@return string
local function describe(tensor)
  local parts = {}
  for i, name in ipairs(tensor.names) do
    parts[i] = tensor.shape[i] and name .. "=" .. tensor.shape[i] or name
  end
  return "[" .. table.concat(parts, ", ") .. "]"
end

---Gives the size that axis i of a and axis j of b share.
---@param a Axes
---@param i integer
---@param b Axes
---@param j integer
---@param stretch boolean whether a size of 1, or no axis, fits any other
---@return Size
local function shared_size(a, i, b, j, stretch)
  local x, y = a.shape[i], b.shape[j]
  if stretch and (x == nil or x == 1 and y ~= nil) then
    return y
  elseif stretch and (y == nil or y == 1) then
    return x
  elseif x and y and x ~= y then
    format.fail("mismatch", ("%s, axis %d of %s, has size %d, but %s, axis %d of %s, has size %d"):format(
      a.names[i], i, describe(a), x, b.names[j], j, describe(b), y))
  end
  return x or y
end

---Broadcasts all but the last skip axes.
---@param a Axes
---@param b Axes
---@param skip integer
---@return Size[]
local function broadcast_shape(a, b, skip)
  local rank, shape = math.max(#a.names, #b.names), {}
  for i = 1, rank - skip do
    shape[i] = shared_size(a, #a.names - rank + i, b, #b.names - rank + i, true)
  end
  return shape
end

---Looks sizes up by name, and gives a name that is new the size 1.
---@param tensor Axes
---@param names string[]
---@param unnamed Size[] the sizes of the wildcards, in order
---@return Size[]
local function shape_by_name(tensor, names, unnamed)
  local sizes, shape = {}, {}
  for i, name in ipairs(tensor.names) do
    sizes[name] = tensor.shape[i]
  end
  sizes["*"] = nil
  for i, name in ipairs(names) do
    local size = sizes[name]
    if name == "*" then
      size = table.remove(unnamed, 1)
    end
    shape[i] = size == nil and 1 or size
  end
  return shape
end

---@param shape Size[]
---@param first integer
---@param count integer
---@param sizes Size[]
---@return Size[]
local function splice(shape, first, count, sizes)
  local result = { unpack(shape, 1, first - 1) }
  for _, part in ipairs({ sizes, { unpack(shape, first + count) } }) do
    for _, size in ipairs(part) do
      result[#result + 1] = size
    end
  end
  return result
end

---@param sizes Size[]
---@return Size
local function product(sizes)
  local total = 1
  for _, size in ipairs(sizes) do
    if not size then
      return false
    end
    total = total * size
  end
  return total
end

steps.broadcast = {
  run = function(_, tensors)
    local result = tensors[1]
    for i = 2, #tensors do
      result = { names = dims.broadcast(result.names, tensors[i].names), shape = broadcast_shape(result, tensors[i], 0) }
    end
    return result.names, result.shape
  end,
}

steps.matmul = {
  inputs = 2,
  optional = { exact = format.flag },
  run = function(step, tensors)
    local a, b = tensors[1], tensors[2]
    local names = dims.matmul(a.names, b.names, { strict = true, exact = step.exact })
    shared_size(a, #a.names, b, math.max(#b.names - 1, 1), false)
    local shape = broadcast_shape(a, b, 2)
    if #a.names > 1 then
      shape[#shape + 1] = a.shape[#a.names - 1]
    end
    if #b.names > 1 then
      shape[#shape + 1] = b.shape[#b.names]
    end
    return names, shape
  end,
}

steps.contract = {
  inputs = 2,
  required = { dims = format.list_of(format.text) },
  run = function(step, tensors)
    local a, b = tensors[1], tensors[2]
    -- This refuses a name that could pair with two, so each axis has at most one partner below.
    local names, sizes = dims.contract(a.names, b.names, step.dims), {}
    for j, name in ipairs(b.names) do
      sizes[name] = b.shape[j]
    end
    for i, name in ipairs(a.names) do
      sizes[name] = a.shape[i]
      for j, other in ipairs(b.names) do
        if dims.can_refer_to(name, other) or dims.can_refer_to(other, name) then
          sizes[name] = shared_size(a, i, b, j, false)
        end
      end
    end
    local shape = {}
    for i, name in ipairs(names) do
      shape[i] = sizes[name]
    end
    return names, shape
  end,
}

steps.concat = {
  required = { dim = format.text },
  run = function(step, tensors)
    local along, result = dims.position(tensors[1].names, step.dim), tensors[1]
    for t = 2, #tensors do
      local other = tensors[t]
      local joined = { names = dims.concat({ result.names, other.names }), shape = {} }
      for i, size in ipairs(result.shape) do
        if i == along then
          joined.shape[i] = size and other.shape[i] and size + other.shape[i]
        else
          joined.shape[i] = shared_size(result, i, other, i, false)
        end
      end
      result = joined
    end
    return result.names, result.shape
  end,
}

steps.refine = {
  inputs = 1,
  required = { names = names_list },
  run = function(step, tensors)
    return dims.refine(tensors[1].names, step.names), tensors[1].shape
  end,
}

steps.rename = {
  inputs = 1,
  required = { map = format.map_of(format.name) },
  run = function(step, tensors)
    return dims.rename(tensors[1].names, step.map), tensors[1].shape
  end,
}

steps.align_to = {
  inputs = 1,
  required = { order = names_list },
  run = function(step, tensors)
    local tensor, unnamed = tensors[1], {}
    for i, name in ipairs(tensor.names) do
      if name == "*" then
        unnamed[#unnamed + 1] = tensor.shape[i]
      end
    end
    local names = dims.align_to(tensor.names, step.order)
    return names, shape_by_name(tensor, names, unnamed)
  end,
}

steps.transpose = {
  inputs = 1,
  required = { dims = format.list_of(format.text, 2) },
  run = function(step, tensors)
    local tensor = tensors[1]
    local names, shape = dims.transpose(tensor.names, step.dims[1], step.dims[2]), { unpack(tensor.shape) }
    local i, j = dims.position(tensor.names, step.dims[1]), dims.position(tensor.names, step.dims[2])
    shape[i], shape[j] = shape[j], shape[i]
    return names, shape
  end,
}

steps.reduce = {
  inputs = 1,
  required = { dims = names_list },
  optional = { keep = format.flag },
  run = function(step, tensors)
    local tensor, reduced, shape = tensors[1], {}, {}
    local names = dims.reduce(tensor.names, step.dims, { keep = step.keep })
    for _, name in ipairs(step.dims) do
      reduced[dims.position(tensor.names, name)] = true
    end
    for i, size in ipairs(tensor.shape) do
      if #step.dims > 0 and not reduced[i] then
        shape[#shape + 1] = size
      elseif step.keep then
        shape[#shape + 1] = 1
      end
    end
    return names, shape
  end,
}

steps.flatten = {
  inputs = 1,
  required = { dims = names_list, out = format.name },
  run = function(step, tensors)
    local tensor = tensors[1]
    local names = dims.flatten(tensor.names, step.dims, step.out)
    local first, count = dims.position(tensor.names, step.dims[1]), #step.dims
    return names, splice(tensor.shape, first, count, { product({ unpack(tensor.shape, first, first + count - 1) }) })
  end,
}

steps.unflatten = {
  inputs = 1,
  required = { dim = format.text, names = names_list },
  optional = { shape = format.list_of(format.size) },
  run = function(step, tensors)
    local tensor = tensors[1]
    local names, at = dims.unflatten(tensor.names, step.dim, step.names), dims.position(tensor.names, step.dim)
    local sizes, unknown, known = format.shape(step.shape, #step.names), {}, 1
    for i, size in ipairs(sizes) do
      unknown[#unknown + 1] = not size and i or nil
      known = known * (size or 1)
    end
    local whole = tensor.shape[at]
    if whole and whole ~= known and (#unknown == 0 or whole % known ~= 0) then
      format.fail("mismatch", ("%s, axis %d of %s, has size %d, which does not split as %s"):format(
        tensor.names[at], at, describe(tensor), whole, json.encode(step.shape)))
    elseif whole and #unknown == 1 and known > 0 then
      sizes[unknown[1]] = whole / known
    end
    return names, splice(tensor.shape, at, 1, sizes)
  end,
}

return { operations = steps, describe = describe }
