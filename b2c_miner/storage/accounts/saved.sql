-- name: save_query
INSERT INTO accounts.queries (user_id, name, query, view) VALUES (%(user_id)s, %(name)s, %(query)s, %(view)s)
ON CONFLICT (user_id, name) DO UPDATE SET query = excluded.query, view = excluded.view;

-- name: queries
SELECT id, name, query, view FROM accounts.queries WHERE user_id = %s ORDER BY lower(name);

-- name: save_layout
INSERT INTO accounts.layouts (user_id, name, columns) VALUES (%(user_id)s, %(name)s, %(columns)s)
ON CONFLICT (user_id, name) DO UPDATE SET columns = excluded.columns
RETURNING id, name, columns;

-- name: layouts
SELECT id, name, columns FROM accounts.layouts WHERE user_id = %s ORDER BY lower(name);
