-- A worker says that it is alive and still holds these leases.
local deadline = now + given.lease_time
for _, id in ipairs(given.leases) do redis.call('ZADD', key('deadlines'), 'XX', deadline, id) end
redis.call('SET', key('worker', given.worker), cjson.encode({job = given.job, leases = #given.leases}), 'PXAT', deadline)
redis.call('ZADD', key('workers'), deadline, given.worker)
redis.call('ZREMRANGEBYSCORE', key('workers'), '-inf', now)
