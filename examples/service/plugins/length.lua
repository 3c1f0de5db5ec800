-- Counts a message's words, and refuses one that has none.
local text = require("sennit.text")

---@class service.Message
---@field topic string
---@field text string

---@class service.Verdict
---@field labels? table<string, string>
---@field refuse? string

---@param message service.Message
---@return service.Verdict
local function on_message(message)
  local words = #text.fields(message.text)
  if words == 0 then
    return { refuse = "the message is empty" }
  end
  return { labels = { words = tostring(words) } }
end

return { on_message = on_message }
