-- A worker's one round trip: queue the links it found, end the leases it is done with, take new ones.

-- If Redis has forgotten an earlier exchange, links that it carried are lost, and their pages must not be acknowledged.
local remembered = tonumber(redis.call('GET', key('step', given.worker))) or 0
redis.call('SET', key('step', given.worker), given.step, 'PX', DAY)
if remembered < given.step - 1 then return false end

for site, entries in pairs(given.entries) do push(site, entries) end
for _, ending in ipairs(given.endings) do settle(ending) end
reclaim_lapsed()

local leases = {}
while #leases < given.wanted do
    local site = next_site()
    if not site then break end
    leases[#leases + 1] = lease_from(site)
end
return {leases, time_to_next_site(), redis.call('SCARD', key('open', given.job))}
