-- name: whole_pass
-- A pass that saw no offer at all has more likely met a redesign than an empty shop.
SELECT site_id, started_at FROM crawl.passes AS pass
WHERE id = %s
  AND EXISTS (SELECT FROM aggregate.offers WHERE site_id = pass.site_id AND last_seen >= pass.started_at)
  AND NOT EXISTS (
      SELECT FROM crawl.pages AS list
      WHERE site_id = pass.site_id AND kind = 'list' AND status = 200 AND url LIKE 'http%%' AND fetched_at < pass.started_at
        -- One that was due has been asked for, and is a list no more.
        AND NOT (pass.revisits AND fetched_at + coalesce(pass.max_age, revisit_after) <= pass.started_at));

-- name: note
INSERT INTO crawl.inventories VALUES (%(site_id)s, %(of_imports)s, %(began_at)s, %(ended_at)s) ON CONFLICT DO NOTHING;

-- name: missed
SELECT offer.listing_id, offer.product_id
FROM aggregate.offers AS offer
JOIN aggregate.listings AS listing ON listing.id = offer.listing_id
WHERE offer.site_id = %(site_id)s AND offer.first_seen < %(began_at)s
  AND coalesce(offer.delisted_at, 'infinity') > %(ended_at)s AND coalesce(listing.visited_at, 'infinity') > %(ended_at)s
  AND NOT EXISTS (
      SELECT FROM aggregate.sightings WHERE offer_id = offer.id AND seen_at BETWEEN %(began_at)s AND %(ended_at)s);
