-- Book the site's next turn for a request that has no lease of its own. Returns how long to wait for it.
local turn = math.max(now, due(given.site))
delay_until(given.site, turn + interval(given.site))
reschedule(given.site)
return turn - now
