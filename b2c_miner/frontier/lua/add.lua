return push(given.site, given.entries)
