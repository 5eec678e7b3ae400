-- Open a pass over a site, or resume or widen the one that is open. Returns how long the site asked us to stay away,
-- or nil if this pass has been closed already.
local site, state = given.site, key('site', given.site)
if redis.call('HGET', key('pace', site), 'closed') == given.pass then return false end
if redis.call('HGET', state, 'pass') ~= given.pass then
    forget_pass(site)
    redis.call('HSET', state, 'pass', given.pass, 'spent', 0, 'leased', 0, 'arrival', redis.call('INCR', key('arrivals')) - 1e12)
end
withdraw(site)

-- Workers that serve every job do not overrule the pace of a job that asked for this site.
if given.job ~= given.every_job or redis.call('SCARD', key('jobs', site)) < 2 then
    redis.call('HSET', state, 'delay', given.delay)
end
redis.call('HSET', state, 'about', given.about, 'queue', given.queue, 'budget', given.budget)
if redis.call('HDEL', state, 'parked') == 1 then redis.call('HDEL', key('pace', site), 'streak:failure', 'streak:block') end
redis.call('SADD', key('jobs', site), given.job, given.every_job)
for _, job in ipairs(redis.call('SMEMBERS', key('jobs', site))) do redis.call('SADD', key('open', job), site) end
push(site, given.entries)
return math.max(0, (tonumber(redis.call('HGET', key('pace', site), 'held')) or 0) - now)
