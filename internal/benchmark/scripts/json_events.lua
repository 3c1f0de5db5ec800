-- Usage: json_events.lua lines|module|global FILE
local files = require("sennit.files")
local json = require("sennit.json")

if arg[1] == "lines" then
  local count, total = 0, 0
  for event in files.jsonl(arg[2]) do
    if event.ok and event.user.city == "Oslo" then
      count, total = count + 1, total + event.id + #event.tags
    end
  end
  print(count .. " " .. total)
else
  local text = files.read(arg[2])
  local events = json.decode(text)
  print(#events .. " " .. tostring(json.encode(events) == text))
end
