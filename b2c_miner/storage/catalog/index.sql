-- name: load
SELECT * FROM reference.postings WHERE key = ANY (%s::bigint[]);

-- name: save
INSERT INTO reference.postings
SELECT * FROM json_populate_recordset(NULL::reference.postings, %s)
ON CONFLICT (key) DO UPDATE SET product_ids = excluded.product_ids, site_ids = excluded.site_ids;

-- name: titles
SELECT id, left(coalesce(title, ''), 300) AS title FROM reference.products WHERE id = ANY (%s::bigint[]);
