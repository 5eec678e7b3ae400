-- The views for analysts, as docs/sql-views.md describes them. They stay as they are when the tables below change.
CREATE SCHEMA warehouse;

CREATE VIEW warehouse.stores AS
SELECT id AS storeid, name AS store, key AS site, role, is_own FROM crawl.sites;

CREATE VIEW warehouse.products AS
SELECT product.id AS product_id, product.record_class, product.title, product.brand, product.mpn, product.gtin,
       category.name AS category,
       ARRAY(SELECT above.name FROM unnest(category.path) WITH ORDINALITY AS step (id, depth)
             JOIN reference.categories AS above USING (id) ORDER BY step.depth) AS categories,
       product.specs, product.pack_amount, product.pack_unit
FROM reference.products AS product
LEFT JOIN reference.categories AS category ON category.id = product.category_id;

CREATE VIEW warehouse.specifications AS
SELECT product.id AS product_id, spec.key AS field, field.label, spec.value #>> '{}' AS value,
       CASE WHEN jsonb_typeof(spec.value) = 'number' THEN spec.value::numeric END AS number, field.unit
FROM reference.products AS product
CROSS JOIN jsonb_each(product.specs) AS spec
LEFT JOIN reference.fields AS field ON field.name = spec.key;

-- A shop's general terms hold for each of its offers that states none.
CREATE VIEW warehouse.offers AS
SELECT offer.id AS offer_id, offer.product_id, site.id AS storeid, site.name AS store, offer.seller, offer.title,
       offer.variant, offer.sku, offer.url, offer.price, offer.list_price, offer.currency, offer.currency_assumed,
       terms.shipping, offer.price + terms.shipping AS total,
       coalesce(offer.delivery_time, site.delivery_time) AS delivery,
       coalesce(offer.return_policy, site.return_policy) AS returns,
       offer.availability, offer.condition, offer.rating, offer.review_count AS reviews, offer.first_seen,
       offer.last_seen, offer.delisted_at
FROM aggregate.offers AS offer
JOIN crawl.sites AS site ON site.id = offer.site_id
CROSS JOIN LATERAL (
    SELECT coalesce(offer.shipping_cost, CASE WHEN site.shipping_cost = 0 OR site.shipping_currency = offer.currency
                                              THEN site.shipping_cost END) AS shipping
) AS terms;

CREATE VIEW warehouse.prices AS
SELECT offer.site_id AS storeid, seen.first_seen AS time,
       least(search.holds_until(seen.last_seen, seen.ended_at), now()) AS until, site.name AS store, seen.price,
       seen.list_price, seen.currency, seen.availability, product.title, product.brand, product.category,
       product.categories, product.specs, product.record_class, product.gtin, product.mpn, offer.url, seen.last_seen,
       seen.offer_id, offer.product_id
FROM aggregate.observations AS seen
JOIN aggregate.offers AS offer ON offer.id = seen.offer_id
JOIN crawl.sites AS site ON site.id = offer.site_id
LEFT JOIN warehouse.products AS product USING (product_id);

-- The price as each UTC day ended, or as it is now.
CREATE VIEW warehouse.daily_prices AS
SELECT storeid, day::date, store, price, currency, availability, title, brand, category, offer_id, product_id
FROM warehouse.prices
CROSS JOIN generate_series(date_trunc('day', time AT TIME ZONE 'UTC'), until AT TIME ZONE 'UTC', '1 day') AS day
WHERE least((day + '1 day') AT TIME ZONE 'UTC', now()) <= until;

-- A function rather than a view, so that only the offers that changed since then have their history read.
CREATE FUNCTION warehouse.changes(since timestamptz)
RETURNS TABLE (
    "time" timestamptz, change text, storeid integer, old_price numeric, price numeric, currency text,
    percent numeric, availability text, offer_id bigint, product_id bigint
) LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT event.at, event.change, offer.site_id, event.old_price, event.price, seen.currency,
           CASE WHEN event.change IN ('drop', 'rise') THEN round(100 * (event.price / nullif(event.old_price, 0) - 1), 1) END,
           seen.availability, offer.id, offer.product_id
    FROM (
        SELECT offer_id FROM aggregate.observations WHERE ended_at IS NULL AND first_seen >= since
        UNION SELECT id FROM aggregate.offers WHERE delisted_at >= since
    ) AS changed
    JOIN aggregate.offers AS offer ON offer.id = changed.offer_id
    CROSS JOIN LATERAL (
        SELECT *, lag(ended_at) OVER in_order AS previous_end, lead(first_seen) OVER in_order AS next_start,
               lag(availability) OVER in_order AS old_availability,
               -- A sold-out page often shows no price, and the move is then from the one before.
               coalesce(lag(price) OVER in_order, lag(price, 2) OVER in_order) AS old_price
        FROM aggregate.observations WHERE offer_id = offer.id
        WINDOW in_order AS (ORDER BY first_seen)
    ) AS seen
    CROSS JOIN LATERAL (VALUES
        ('new', seen.first_seen, NULL, seen.price, seen.previous_end IS NULL),
        ('drop', seen.first_seen, seen.old_price, seen.price, seen.price < seen.old_price),
        ('rise', seen.first_seen, seen.old_price, seen.price, seen.price > seen.old_price),
        ('restocked', seen.first_seen, seen.old_price, seen.price,
         seen.availability IS DISTINCT FROM 'out_of_stock'
         AND (seen.old_availability = 'out_of_stock' OR seen.previous_end < seen.first_seen)),
        ('sold_out', seen.first_seen, seen.old_price, seen.price,
         seen.availability = 'out_of_stock' AND seen.previous_end IS NOT NULL
         AND seen.old_availability IS DISTINCT FROM 'out_of_stock'),
        ('delisted', seen.ended_at, seen.price, NULL, seen.ended_at IS DISTINCT FROM seen.next_start)
    ) AS event (change, at, old_price, price, happened)
    WHERE (seen.first_seen >= since OR seen.ended_at >= since) AND event.happened AND event.at >= since
$$;
