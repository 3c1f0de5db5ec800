-- Acme may read its own folder, and refuses messages with a word from banned.txt.
local files = require("sennit.files")
local store = require("sennit.store")

---Counts in the store, which outlives an edit of this file and a VM that is lost when a client hangs up.
---@param minute integer
---@return boolean
local function over_limit(minute)
  if minute > (store.get("minute") or 0) then
    store.delete("sent")
    store.set("minute", minute)
  end
  return store.add("sent", 1) > settings.per_minute
end

---@type string[]
local banned = {}
for word in files.read("banned.txt"):gmatch("%S+") do
  banned[#banned + 1] = word
end

---@type Host.Hooks
local hooks = {
  admit = function(message)
    if over_limit(message.minute) then
      return { over_limit = true }
    end
    -- All the lookups start before the first wait, so they overlap.
    ---@type Host.LookupTask[], string[]
    local tasks, addresses = {}, {}
    for i, name in ipairs(message.to) do
      tasks[i] = lookup(name)
    end
    for _, task in ipairs(tasks) do
      local email = task:wait().email
      if email ~= "" then
        addresses[#addresses + 1] = email
      end
    end
    return { addresses = addresses }
  end,

  review = function(message)
    for _, word in ipairs(banned) do
      if message.text:lower():find(word, 1, true) then
        print("refused a message from " .. message.tenant)
        return false
      end
    end
    table.insert(message.labels, settings.label)
    return message
  end,
}

return hooks
