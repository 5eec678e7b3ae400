-- Stop fetching a site and stop waiting for it. Its queue stays, and opening the pass again resumes it.
if redis.call('EXISTS', key('site', given.site)) == 1 then
    redis.call('HSET', key('site', given.site), 'parked', given.reason)
    withdraw(given.site)
end
