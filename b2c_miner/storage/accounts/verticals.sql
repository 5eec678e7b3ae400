-- name: add
INSERT INTO accounts.verticals (user_id, slug, title, description, query, facets, columns, view, is_published)
VALUES (%(user_id)s, %(slug)s, %(title)s, %(description)s, %(query)s, %(facets)s, %(columns)s, %(view)s,
        %(is_published)s);

-- name: change
UPDATE accounts.verticals
SET slug = %(slug)s, title = %(title)s, description = %(description)s, query = %(query)s, facets = %(facets)s,
    columns = %(columns)s, view = %(view)s, is_published = %(is_published)s
WHERE id = %(id)s AND user_id = %(user_id)s;

-- name: find
-- The author is named only by the name they chose to show: a user name is half of a sign-in.
SELECT vertical.*, users.display_name AS author
FROM accounts.verticals AS vertical JOIN accounts.users ON users.id = vertical.user_id
WHERE slug = %(slug)s AND (is_published OR user_id = %(reader_id)s);

-- name: list
SELECT vertical.*, users.display_name AS author
FROM accounts.verticals AS vertical JOIN accounts.users ON users.id = vertical.user_id
WHERE CASE WHEN %(author_id)s IS NULL THEN is_published ELSE user_id = %(author_id)s END
ORDER BY lower(title), vertical.id;
