-- name: queue
SELECT * FROM (
    SELECT DISTINCT ON (least(one.product_id, other.product_id), greatest(one.product_id, other.product_id))
           doubt.probability, doubt.reason,
           one.product_id, one.id AS offer_id, concat_ws(' ', one.title, one.variant) AS title, site.name AS store,
           one.url, one.image, one.price, one.currency,
           other.product_id AS other_product_id, other.id AS other_offer_id,
           concat_ws(' ', other.title, other.variant) AS other_title, other_site.name AS other_store,
           other.url AS other_url, other.image AS other_image, other.price AS other_price, other.currency AS other_currency
    FROM reference.doubts AS doubt
    JOIN aggregate.offers AS one ON one.id = doubt.offer_id
    JOIN aggregate.offers AS other ON other.id = doubt.other_offer_id
    JOIN crawl.sites AS site ON site.id = one.site_id
    JOIN crawl.sites AS other_site ON other_site.id = other.site_id
    WHERE one.product_id <> other.product_id
    ORDER BY least(one.product_id, other.product_id), greatest(one.product_id, other.product_id), doubt.probability DESC
) AS pair
ORDER BY probability DESC, product_id, other_product_id
LIMIT %(limit)s OFFSET %(offset)s;

-- name: explain
SELECT offer.id AS offer_id, site.name AS store, offer.title, offer.variant, offer.url,
       coalesce(match.reason, 'first of its product') AS reason, match.probability
FROM aggregate.offers AS offer
JOIN crawl.sites AS site ON site.id = offer.site_id
LEFT JOIN reference.matches AS match ON match.offer_id = offer.id
WHERE offer.product_id = %s
ORDER BY offer.id;

-- name: lock_sites
SELECT pg_advisory_xact_lock(hashtext('site'), site_id)
FROM (SELECT DISTINCT site_id FROM aggregate.offers WHERE product_id = ANY (%s) ORDER BY site_id) AS sites;

-- name: pin
UPDATE aggregate.offers SET product_id = %(product)s WHERE id = ANY (%(offers)s) AND product_id <> %(product)s;
UPDATE reference.matches SET pinned = true, reason = coalesce(%(reason)s, reason) WHERE offer_id = ANY (%(offers)s);

-- name: keep_apart
INSERT INTO reference.kept_apart
SELECT pair.* FROM unnest(%(ours)s) AS ours, unnest(%(theirs)s) AS theirs, LATERAL (VALUES (ours, theirs), (theirs, ours)) AS pair
ON CONFLICT DO NOTHING;

DELETE FROM reference.doubts AS doubt USING reference.kept_apart AS apart
WHERE (doubt.offer_id, doubt.other_offer_id) = (apart.offer_id, apart.other_offer_id)
  AND doubt.offer_id = ANY (%(ours)s || %(theirs)s);

-- name: forgive
DELETE FROM reference.kept_apart WHERE offer_id = ANY (%(offers)s) AND other_offer_id = ANY (%(offers)s);
