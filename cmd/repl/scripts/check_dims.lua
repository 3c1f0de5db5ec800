-- sennit check-dims: follows names and sizes through the steps of a pipeline file.
local dims = require("sennit.dims")
local files = require("sennit.files")
local json = require("sennit.json")
local dirname = require("sennit.path").dirname
local format = require("pipeline.format")
local inputs = require("pipeline.inputs")
local steps = require("pipeline.steps")

---@type Terminal
local terminal = rawget(_G, "terminal")

---@class Checked: Axes
---@field name string
---@field op string

---@class Run
---@field tensors table<string, Axes>
---@field checked Checked[]
---@field where? string The part of the file that is being checked.
---@field step? string

---@param run Run
---@param name string
---@param op string
---@param names string[]
---@param shape Size[]
local function record(run, name, op, names, shape)
  local checked = { name = name, op = op, names = names, shape = shape }
  run.tensors[name], run.checked[#run.checked + 1] = checked, checked
end

---@param run Run
---@param number integer
---@param step any
local function run_step(run, number, step)
  run.where, run.step = "step " .. number, nil
  format.object(step, "it")
  if type(step.name) == "string" then
    run.where, run.step = ("step %d (%s)"):format(number, json.encode(step.name)), step.name
  end
  if step.op == nil then
    format.fail("format", '"op" is missing')
  end
  format.text(step.op, '"op"')
  local operation = steps.operations[step.op] or format.unknown("op", step.op, steps.operations)
  local required = { name = format.text, op = format.text, inputs = format.list_of(format.text, operation.inputs) }
  for key, check in pairs(operation.required or {}) do
    required[key] = check
  end
  format.fields(step, required, operation.optional or {})
  local tensors = {}
  for i, name in ipairs(step.inputs) do
    tensors[i] = run.tensors[name] or format.unknown("tensor", name, run.tensors)
  end
  if #tensors == 0 then
    format.fail("format", '"inputs" is empty')
  end
  record(run, step.name, step.op, operation.run(step, tensors))
end

---@param run Run
---@param text string
---@param folder string
local function check(run, text, folder)
  local pipeline = json.decode(text)
  format.object(pipeline, "the file")
  format.fields(pipeline, { inputs = format.object, steps = format.list }, { allow_digits = format.flag, about = format.text })
  dims.allow_digits(pipeline.allow_digits == true)
  for name, input in pairs(pipeline.inputs) do
    run.where = "input " .. json.encode(name)
    record(run, name, "input", inputs.read(input, folder))
  end
  for number, step in ipairs(pipeline.steps) do
    run_step(run, number, step)
  end
end

---@param run Run
---@param problem? Problem
---@return string
local function as_json(run, problem)
  for _, checked in ipairs(run.checked) do
    local shape = {}
    for i, size in ipairs(checked.shape) do
      shape[i] = size or json.null
    end
    checked.shape = shape
  end
  local failure = problem and { code = problem.code, step = run.step, message = problem.message }
  return json.encode({ ok = not problem, steps = run.checked, error = failure })
end

---@param run Run
---@return string[][]
local function as_rows(run)
  local rows = {}
  for i, checked in ipairs(run.checked) do
    rows[i] = { checked.name, checked.op, steps.describe(checked) }
  end
  return rows
end

---@param command {files: string[], json?: boolean}
---@return integer status
local function main(command)
  local path = command.files[1]
  local text = files.read(path)
  ---@type Run
  local run = { tensors = {}, checked = {} }
  local ok, err = pcall(check, run, text, dirname(path))
  ---@type Problem?
  local problem
  if not ok then
    ---@cast err Problem
    local message = assert(err.message, err)
    problem = { code = err.code, message = path .. ": " .. (run.where and run.where .. ": " or "") .. message }
  end
  if command.json then
    terminal:json(as_json(run, problem))
  elseif #run.checked > 0 then
    terminal:table(as_rows(run), 3)
  end
  if problem and not command.json then
    terminal:problem(problem.message, true)
  end
  return ok and 0 or 1
end

return { main = main }
