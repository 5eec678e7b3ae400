-- name: add
INSERT INTO accounts.users (name, password_hash, is_admin) VALUES (%(name)s, %(password_hash)s, %(is_admin)s)
ON CONFLICT (name) DO NOTHING
RETURNING *;

-- name: find
SELECT * FROM accounts.users WHERE name = %s;

-- name: set_password
UPDATE accounts.users SET password_hash = %(password_hash)s WHERE id = %(id)s;
DELETE FROM accounts.tokens WHERE user_id = %(id)s;

-- name: set_profile
UPDATE accounts.users
SET display_name = %(display_name)s, preferred_view = %(preferred_view)s, alert_target = %(alert_target)s,
    own_site_id = %(own_site_id)s
WHERE id = %(id)s;
