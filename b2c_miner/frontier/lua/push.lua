-- Scores in a site's queue: priority first, then order of arrival.
local ARRIVALS = 1e9
-- A small sample keeps more links than it may fetch, because its pass may be widened.
local LEAST_QUEUE_LIMIT = 10000

-- A member of the queue is one digit, which counts the entry's strikes, and then its JSON.
-- Returns how much the queue grew.
local function push(site, entries)
    local state, pages = key('site', site), key('pages', site)
    local budget = tonumber(redis.call('HGET', state, 'budget'))
    if not budget then return 0 end
    local before = redis.call('ZCARD', pages)
    for _, entry in ipairs(entries) do
        local payload, priority, fingerprint, scope, again = unpack(entry)
        local new = is_new(site, fingerprint, scope)
        if new or again then
            redis.call('ZADD', pages, redis.call('HINCRBY', state, 'pushed', 1) - priority * ARRIVALS, '0' .. payload)
        end
        -- The budget counts pages, not the attempts at them.
        if again and not new then redis.call('HINCRBY', state, 'spent', -1) end
    end
    local trimmed = redis.call('ZREMRANGEBYRANK', pages, math.max(budget, LEAST_QUEUE_LIMIT), -1)
    if trimmed > 0 then count(site, 'skipped/over budget', trimmed) end
    reschedule(site)
    return redis.call('ZCARD', pages) - before
end
