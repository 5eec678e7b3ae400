-- name: take_unsettled
-- A worker that has written one of these offers may be waiting for the catalogue. It takes that one in its turn.
WITH free AS (
    SELECT id FROM aggregate.offers
    WHERE id = ANY (ARRAY(SELECT offer_id FROM reference.unsettled ORDER BY offer_id LIMIT 10 * %(batch)s))
    LIMIT %(batch)s FOR NO KEY UPDATE SKIP LOCKED
), gone AS (
    DELETE FROM reference.unsettled
    WHERE offer_id = ANY (ARRAY(SELECT offer_id FROM reference.unsettled ORDER BY offer_id LIMIT 10 * %(batch)s))
      AND NOT EXISTS (SELECT FROM aggregate.offers WHERE id = offer_id)
)
DELETE FROM reference.unsettled WHERE offer_id = ANY (ARRAY(SELECT id FROM free)) RETURNING offer_id;

-- name: save
UPDATE aggregate.offers AS offer SET product_id = placed.product_id
FROM unnest(%(offers)s::bigint[], %(products)s::bigint[]) AS placed (id, product_id)
WHERE offer.id = placed.id AND offer.product_id IS DISTINCT FROM placed.product_id;

INSERT INTO reference.matches AS match
SELECT * FROM jsonb_populate_recordset(NULL::reference.matches, %(matches)s)
ON CONFLICT (offer_id) DO UPDATE
SET specs = excluded.specs, sources = excluded.sources, kind = excluded.kind,
    reason = CASE WHEN match.pinned THEN match.reason ELSE excluded.reason END,
    probability = excluded.probability, other_offer_id = excluded.other_offer_id;

DELETE FROM reference.doubts WHERE offer_id = ANY (%(offers)s::bigint[]);
INSERT INTO reference.doubts SELECT * FROM jsonb_populate_recordset(NULL::reference.doubts, %(doubts)s);

INSERT INTO reference.unsettled SELECT unnest(%(unsettled)s::bigint[]) ON CONFLICT DO NOTHING;

SELECT setval(pg_get_serial_sequence('reference.products', 'id'), %(last_id)s::bigint);
