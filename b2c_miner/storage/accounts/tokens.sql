-- name: issue
DELETE FROM accounts.tokens
WHERE user_id = %(user_id)s AND (expires_at < now() OR purpose = 'api' AND %(purpose)s = 'api');

INSERT INTO accounts.tokens (digest, user_id, purpose, expires_at)
VALUES (%(digest)s, %(user_id)s, %(purpose)s, now() + %(lifetime)s::interval);

-- name: holder
SELECT users.* FROM accounts.tokens JOIN accounts.users ON users.id = user_id
WHERE digest = %(digest)s AND purpose = %(purpose)s AND (expires_at IS NULL OR expires_at > now());
