-- name: load
SELECT key.key, key.listing_id, offer.id, offer.variant, offer.seller, offer.currency, offer.currency_assumed,
       offer.title, offer.product_id, offer.described_by, offer.described_at, offer.fingerprint,
       offer.delisted_at IS NOT NULL AS is_delisted
FROM aggregate.listing_keys AS key
LEFT JOIN aggregate.offers AS offer USING (listing_id)
WHERE key.key = ANY (%s::uuid[])
ORDER BY offer.id;

-- name: save_keys
INSERT INTO aggregate.listing_keys
SELECT * FROM jsonb_populate_recordset(NULL::aggregate.listing_keys, %s)
ON CONFLICT (key) DO UPDATE SET listing_id = excluded.listing_id;

-- name: merge_offers
UPDATE aggregate.sightings AS sighting SET offer_id = %(kept)s
WHERE offer_id = %(dropped)s
  AND NOT EXISTS (SELECT FROM aggregate.sightings WHERE offer_id = %(kept)s AND capture_id = sighting.capture_id);
UPDATE aggregate.strikes SET offer_id = %(kept)s WHERE offer_id = %(dropped)s;
DELETE FROM aggregate.offers WHERE id = %(dropped)s;

-- name: merge_listings
UPDATE aggregate.offers SET listing_id = %(kept)s WHERE listing_id = %(dropped)s;
UPDATE aggregate.listing_keys SET listing_id = %(kept)s WHERE listing_id = %(dropped)s;
WITH dropped AS (DELETE FROM aggregate.listings WHERE id = %(dropped)s RETURNING *)
UPDATE aggregate.listings AS kept SET list_page_id = dropped.list_page_id, listed_at = dropped.listed_at
FROM dropped
WHERE kept.id = %(kept)s AND kept.listed_at IS NULL;

-- name: note_visits
UPDATE aggregate.listings AS listing SET page_id = visit.page_id, visited_at = visit.fetched_at
FROM (
    SELECT DISTINCT ON (offer.listing_id) offer.listing_id, capture.page_id, capture.fetched_at
    FROM crawl.captures AS capture
    JOIN aggregate.sightings AS sighting ON sighting.capture_id = capture.id AND capture.kind = 'detail'
    JOIN aggregate.offers AS offer ON offer.id = sighting.offer_id
    WHERE capture.id = ANY (%(captures)s)
    ORDER BY offer.listing_id, capture.fetched_at DESC
) AS visit
WHERE listing.id = visit.listing_id AND visit.fetched_at > coalesce(listing.visited_at, '-infinity');

UPDATE aggregate.listings AS listing SET list_page_id = visit.page_id, listed_at = visit.fetched_at
FROM (
    SELECT DISTINCT ON (offer.listing_id) offer.listing_id, capture.page_id, capture.fetched_at
    FROM crawl.captures AS capture
    JOIN aggregate.sightings AS sighting ON sighting.capture_id = capture.id AND capture.kind = 'list'
    JOIN aggregate.offers AS offer ON offer.id = sighting.offer_id
    WHERE capture.id = ANY (%(captures)s)
    ORDER BY offer.listing_id, capture.fetched_at DESC
) AS visit
WHERE listing.id = visit.listing_id AND visit.fetched_at > coalesce(listing.listed_at, '-infinity');

-- name: note_gone
-- An item known only from lists has no page yet; the one that its URL led to becomes it.
UPDATE aggregate.listings AS listing SET page_id = gone.page_id
FROM jsonb_to_recordset(%(gone)s) AS gone (key uuid, page_id bigint)
JOIN aggregate.listing_keys USING (key)
WHERE listing.id = listing_id AND listing.page_id IS NULL;

SELECT listing.id FROM aggregate.listings AS listing
JOIN jsonb_to_recordset(%(gone)s) AS gone (page_id bigint) USING (page_id);
