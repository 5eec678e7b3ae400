-- Seen URLs are 18-digit integers in a trie of small sets. Redis packs a set of up to 512 integers into
-- 8 bytes each, where one large set takes about 60. A full set sends newcomers to the child named by
-- their next digit, so a site of any size gets as many sets as it needs.
local SET_SIZE = 500
local WIDEST_SCOPE = 4

-- The scope is the last digit. A URL seen with a narrow scope is new to a wider one, which follows more links.
local function is_new(site, fingerprint, scope)
    local covering = {}
    for wider = scope, WIDEST_SCOPE do covering[#covering + 1] = fingerprint .. wider end
    local node = key('seen', site, '')
    for position = #fingerprint, 1, -1 do
        for _, found in ipairs(redis.call('SMISMEMBER', node, unpack(covering))) do
            if found == 1 then return false end
        end
        if redis.call('SCARD', node) < SET_SIZE then break end
        node = node .. fingerprint:sub(position, position)
    end
    redis.call('SADD', node, covering[1])
    return true
end

local function forget_seen(node)
    if redis.call('SCARD', node) >= SET_SIZE then
        for digit = 0, 9 do forget_seen(node .. digit) end
    end
    redis.call('UNLINK', node)
end
