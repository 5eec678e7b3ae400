-- name: extend
-- The usual visit: every new sighting of a listing repeats its offer's newest observation.
-- Returns the other listings, whose history must be derived again.
WITH fresh AS (
    SELECT offer.id, offer.listing_id, sighting.seen_at,
           coalesce(
               offer.delisted_at IS NULL AND sighting.seen_at > offer.last_seen
               AND sighting.price IS NOT DISTINCT FROM offer.price
               AND (sighting.availability IS NULL OR sighting.availability = offer.availability)
               AND (sighting.list_price IS NOT DISTINCT FROM offer.list_price
                    OR sighting.origin = 'tile' AND sighting.list_price IS NULL),
               false) AS repeats
    FROM aggregate.sightings AS sighting
    JOIN aggregate.offers AS offer ON offer.id = sighting.offer_id
    WHERE sighting.capture_id = ANY (%s) AND (sighting.origin = 'page' OR offer.variant IS NULL)
), repeated AS (
    SELECT id, max(seen_at) AS seen_at FROM fresh GROUP BY id HAVING bool_and(repeats)
), offers AS (
    UPDATE aggregate.offers AS offer SET last_seen = repeated.seen_at FROM repeated WHERE offer.id = repeated.id
), observations AS (
    UPDATE aggregate.observations SET last_seen = repeated.seen_at
    FROM repeated WHERE offer_id = repeated.id AND ended_at IS NULL
)
SELECT DISTINCT listing_id FROM fresh WHERE NOT repeats;

-- name: sightings
-- A tile's "from" price says nothing of any one variant.
SELECT offer.listing_id, offer.id AS offer_id, offer.currency, capture.id AS capture_id, sighting.seen_at,
       capture.pass_id, sighting.origin = 'tile' AS is_tile, sighting.price, sighting.list_price, sighting.availability,
       EXISTS (
           SELECT FROM aggregate.strikes AS strike
           WHERE strike.offer_id = offer.id AND sighting.seen_at BETWEEN strike.first_seen AND strike.last_seen
             AND strike.price IS NOT DISTINCT FROM sighting.price
       ) AS is_struck
FROM aggregate.offers AS offer
JOIN aggregate.sightings AS sighting ON sighting.offer_id = offer.id
JOIN crawl.captures AS capture ON capture.id = sighting.capture_id
WHERE offer.listing_id = ANY (%s) AND (sighting.origin = 'page' OR offer.variant IS NULL);

-- name: gone
SELECT listing.id AS listing_id, capture.fetched_at, capture.pass_id
FROM aggregate.listings AS listing
JOIN crawl.captures AS capture USING (page_id)
WHERE listing.id = ANY (%s) AND capture.status IN (404, 410);

-- name: inventories
-- Once an item has a page of its own, that page says whether it is gone.
SELECT listing.id AS listing_id, inventory.began_at, inventory.ended_at
FROM aggregate.listings AS listing
JOIN crawl.pages AS list ON list.id = listing.list_page_id
JOIN crawl.inventories AS inventory
  ON inventory.site_id = listing.site_id AND inventory.of_imports = (list.url LIKE 'file:%%')
WHERE listing.id = ANY (%s) AND NOT EXISTS (
    SELECT FROM crawl.captures WHERE page_id = listing.page_id AND status = 200 AND fetched_at <= inventory.ended_at);

-- name: replace
DELETE FROM aggregate.observations
WHERE offer_id IN (SELECT id FROM aggregate.offers WHERE listing_id = ANY (%(listings)s));

INSERT INTO aggregate.observations SELECT * FROM jsonb_populate_recordset(NULL::aggregate.observations, %(observations)s);

UPDATE aggregate.offers AS offer
SET (price, list_price, availability, last_seen, delisted_at) = (
        SELECT price, list_price, availability, last_seen, ended_at FROM aggregate.observations
        WHERE offer_id = offer.id ORDER BY first_seen DESC LIMIT 1),
    first_seen = (SELECT min(first_seen) FROM aggregate.observations WHERE offer_id = offer.id)
WHERE listing_id = ANY (%(listings)s);

-- name: strike
WITH struck AS (
    INSERT INTO aggregate.strikes (offer_id, first_seen, last_seen, price)
    SELECT offer_id, first_seen, last_seen, price FROM aggregate.observations
    WHERE offer_id = %(offer_id)s AND first_seen = %(first_seen)s
    RETURNING offer_id
)
SELECT listing_id FROM aggregate.offers JOIN struck ON id = offer_id;
