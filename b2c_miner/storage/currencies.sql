-- name: note
UPDATE crawl.sites AS site
SET seen_currencies = ARRAY(SELECT DISTINCT unnest(site.seen_currencies || seen.currencies) ORDER BY 1)
FROM jsonb_to_recordset(%s) AS seen (id integer, currencies text[])
WHERE site.id = seen.id AND NOT site.seen_currencies @> seen.currencies
RETURNING site.id;

-- name: unsettled
SELECT offer.id, site.seen_currencies[1] AS stated, offer.sources #>> '{price,raw}' AS raw
FROM aggregate.offers AS offer
JOIN crawl.sites AS site ON site.id = offer.site_id AND cardinality(site.seen_currencies) = 1
WHERE (offer.currency IS NULL OR offer.currency_assumed) AND offer.price IS NOT NULL
  AND (offer.site_id = ANY (%(with_news)s) OR offer.site_id = ANY (%(sites)s) AND offer.capture_id = ANY (%(captures)s));

-- name: settle
WITH settled AS (
    UPDATE aggregate.offers AS offer SET currency = new.currency, currency_assumed = false
    FROM jsonb_to_recordset(%s) AS new (id bigint, currency text)
    WHERE offer.id = new.id
    RETURNING offer.id, offer.currency
)
UPDATE aggregate.observations SET currency = settled.currency FROM settled WHERE offer_id = settled.id;
