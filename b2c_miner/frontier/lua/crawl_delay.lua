-- Adopt a site's Crawl-delay. It already applies to the request that read robots.txt.
redis.call('HSET', key('pace', given.site), 'crawl_delay', given.delay)
delay_until(given.site, now + given.delay)
reschedule(given.site)
