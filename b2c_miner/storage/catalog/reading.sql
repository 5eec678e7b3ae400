-- name: terms
SELECT * FROM reference.terms WHERE phrase = ANY (string_to_array(%s, '|'));

-- name: add_terms
INSERT INTO reference.terms SELECT * FROM jsonb_populate_recordset(NULL::reference.terms, %s);

-- name: orders
SELECT * FROM reference.title_orders WHERE site_id = ANY (%s);

-- name: count_orders
INSERT INTO reference.title_orders AS known
SELECT * FROM jsonb_populate_recordset(NULL::reference.title_orders, %s)
ON CONFLICT (site_id, earlier, later) DO UPDATE SET titles = known.titles + excluded.titles;
