-- name: describe
UPDATE aggregate.offers AS offer
SET (record_class, url, title, brand, brand_url, sku, gtin, mpn, description, image, images, breadcrumbs, attributes,
     condition, rating, review_count, shipping_cost, delivery_time, return_policy, confidence, sources, capture_id,
     described_by, described_at, fingerprint)
  = (new.record_class, new.url, new.title, new.brand, new.brand_url, new.sku, new.gtin, new.mpn, new.description,
     new.image, new.images, new.breadcrumbs, new.attributes, new.condition, new.rating, new.review_count,
     new.shipping_cost, new.delivery_time, new.return_policy, new.confidence, new.sources, new.capture_id,
     new.described_by, new.described_at, new.fingerprint)
FROM jsonb_populate_recordset(NULL::aggregate.offers, %s) AS new
WHERE offer.id = new.id;

-- name: identify
UPDATE aggregate.offers AS offer
SET (variant, seller, currency, currency_assumed) = (new.variant, new.seller, new.currency, new.currency_assumed)
FROM jsonb_populate_recordset(NULL::aggregate.offers, %s) AS new
WHERE offer.id = new.id;

-- name: add_sightings
INSERT INTO aggregate.sightings
SELECT * FROM jsonb_populate_recordset(NULL::aggregate.sightings, %s)
ON CONFLICT DO NOTHING;

-- name: repeat_sightings
INSERT INTO aggregate.sightings
SELECT offer_id, unchanged.id, site_id, unchanged.fetched_at, origin, price, list_price, currency, availability, method, raw
FROM jsonb_to_recordset(%s) AS unchanged (id bigint, page_id bigint, fetched_at timestamptz, previous_at timestamptz)
JOIN crawl.captures AS previous ON previous.page_id = unchanged.page_id AND previous.fetched_at = unchanged.previous_at
JOIN aggregate.sightings ON capture_id = previous.id
ON CONFLICT DO NOTHING;

-- name: retract_sightings
WITH retracted AS (DELETE FROM aggregate.sightings WHERE capture_id = ANY (%s) RETURNING offer_id)
SELECT DISTINCT listing_id FROM aggregate.offers WHERE id IN (SELECT offer_id FROM retracted);

-- name: drop_unsighted
DELETE FROM aggregate.offers AS offer
WHERE listing_id = ANY (%s) AND NOT EXISTS (SELECT FROM aggregate.sightings WHERE offer_id = offer.id)
RETURNING product_id;
