-- Keep every worker away from a site, twice as long for each setback in a row. Returns how many that makes.
local pace, streak_field = key('pace', given.site), 'streak:' .. given.kind
local held = tonumber(redis.call('HGET', pace, 'held')) or 0
-- Requests that were in flight together fail together, which is one setback.
local streak = math.max(1, redis.call('HINCRBY', pace, streak_field, now >= held and 1 or 0))
local wait = math.max(given.at_least, math.min(given.first * 2 ^ (streak - 1), given.longest))
redis.call('HSET', pace, 'held', math.max(held, now + wait))
delay_until(given.site, now + wait)
reschedule(given.site)
return streak
