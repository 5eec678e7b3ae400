-- name: link
INSERT INTO crawl.document_links
SELECT page_id, md5(key)::uuid FROM jsonb_to_recordset(%s) AS link (page_id bigint, key text)
ON CONFLICT DO NOTHING;

-- name: save
INSERT INTO crawl.data_sheets AS known
SELECT DISTINCT ON (key) md5(key)::uuid, url, fetched_at, models
FROM jsonb_to_recordset(%s) AS sheet (key text, url text, fetched_at timestamptz, models jsonb)
ORDER BY key, fetched_at DESC
ON CONFLICT (document) DO UPDATE SET url = excluded.url, fetched_at = excluded.fetched_at, models = excluded.models
WHERE excluded.fetched_at >= known.fetched_at;

-- name: linked
-- The offers of these pages, and of the pages that link to these sheets, each with all its sheets, oldest first.
SELECT offer.id, offer.attributes, offer.sources, concat_ws(' ', offer.title, offer.variant, offer.mpn, offer.sku) AS names,
       jsonb_agg(sheet.models ORDER BY sheet.fetched_at, sheet.url) AS sheets
FROM crawl.document_links AS link
JOIN crawl.data_sheets AS sheet USING (document)
JOIN aggregate.listings AS listing ON listing.page_id = link.page_id
JOIN aggregate.offers AS offer ON offer.listing_id = listing.id
WHERE link.page_id = ANY (%(pages)s::bigint[] || ARRAY(
    SELECT page_id FROM crawl.document_links WHERE document IN (SELECT md5(unnest(%(keys)s::text[]))::uuid)
))
GROUP BY offer.id;

-- name: specify
UPDATE aggregate.offers AS offer SET attributes = new.attributes, sources = new.sources
FROM jsonb_to_recordset(%s) AS new (id bigint, attributes jsonb, sources jsonb)
WHERE offer.id = new.id;
