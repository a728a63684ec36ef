-- For wrk: top-ups of 10,000 wallets under random keys. The argument is how many go in a request.
local head = " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer "
  .. os.getenv("SEKALI_API_KEY")
local threads = {}

local function key()
  local word = 2 ^ 31
  return ("%08x-%08x-%08x-%08x"):format(math.random(word), math.random(word), math.random(word), math.random(word))
end

local function fields()
  return ('"user_id":"u%d","amount":%d'):format(math.random(10000), math.random(100000))
end

local function post(path, headers, body)
  return "POST " .. path .. head .. headers .. "\r\nContent-Length: " .. #body .. "\r\n\r\n" .. body
end

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  per_request = tonumber(arguments[1])
  math.randomseed(os.time())
end

function request()
  if per_request == 1 then
    return post("/topup", "\r\nIdempotency-Key: " .. key(), "{" .. fields() .. "}")
  end
  local operations = {}
  for index = 1, per_request do
    operations[index] = '{"type":"topup","idempotency_key":"' .. key() .. '",' .. fields() .. "}"
  end
  return post("/batch", "", '{"operations":[' .. table.concat(operations, ",") .. "]}")
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.status + errors.connect + errors.read + errors.write + errors.timeout > 0
  local rate = summary.requests * threads[1]:get("per_request") / summary.duration * 1e6
  print(("%d %.1f%s"):format(rate, latency:percentile(99) / 1000, failed and " failed" or ""))
end
