-- The search index: one row per product, with its words and its offers, so that a search reads a single table.
-- Triggers keep it current, whoever writes.
CREATE SCHEMA search;

-- Stems without stop words: the "A" of "A 180" and the "all" of "all-in-one" are parts of names.
CREATE TEXT SEARCH DICTIONARY search.stems (TEMPLATE = snowball, LANGUAGE = english);
CREATE TEXT SEARCH CONFIGURATION search.stemmed (COPY = simple);
ALTER TEXT SEARCH CONFIGURATION search.stemmed ALTER MAPPING FOR asciiword, word WITH search.stems;

-- Lower case, without accents or punctuation. A number is a word of its own, so that "16GB" meets "16 GB", and so is
-- each character of the scripts that use no spaces.
CREATE FUNCTION search.fold(words text) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN regexp_replace(
    regexp_replace(lower(unaccent(words)), '[0-9]+|[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]', ' \& ', 'g'),
    '[^[:alnum:]]+', ' ', 'g');

CREATE FUNCTION search.phrase(words text) RETURNS tsquery LANGUAGE sql STABLE PARALLEL SAFE
RETURN phraseto_tsquery('search.stemmed', search.fold(words));

-- A price is taken to hold until the next one is seen, but for no more than 45 days after anyone last looked.
CREATE FUNCTION search.holds_until(last_seen timestamptz, ended_at timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN least(ended_at, last_seen + interval '1080 hours');

-- Of an object's values. Built by an aggregate with products as its keys, it counts each product once.
CREATE FUNCTION search.mean(numbers jsonb) RETURNS numeric LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT avg(value::numeric) FROM jsonb_each_text(numbers));

CREATE TYPE search.offer AS (
    id bigint, site_id integer, is_listed boolean, price numeric, currency text, availability text, condition text
);

CREATE TABLE search.products (
    id           bigint PRIMARY KEY,
    category_id  integer,
    shops        integer NOT NULL,  -- 0 once every offer is delisted
    record_class text NOT NULL,
    brand        text,
    title        text,
    site_ids     integer[] NOT NULL,
    offers       search.offer[] NOT NULL,  -- the best first
    specs        jsonb NOT NULL,
    words        tsvector NOT NULL
) WITH (fillfactor = 90);  -- a new price then fits on the same disk page, and touches no index
CREATE INDEX ON search.products (category_id) INCLUDE (id, shops);  -- enough to count and rank without the table
CREATE INDEX ON search.products (lower(brand));
CREATE INDEX ON search.products (record_class) WHERE record_class <> 'product';
-- Every search reads the whole list of entries that are not yet merged into the index, so it is kept short.
CREATE INDEX ON search.products USING gin (site_ids) WITH (gin_pending_list_limit = 256);
-- With the category beside the words, "black laptop" reads only the black ones.
CREATE INDEX ON search.products USING gin (words, (ARRAY[category_id])) WITH (gin_pending_list_limit = 256);

-- Every word that was ever indexed, to correct typos by. One slip leaves a word its first letter or its last two.
CREATE TABLE search.lexicon (word text COLLATE "C" PRIMARY KEY);
CREATE INDEX ON search.lexicon (left(word, 1), length(word));
CREATE INDEX ON search.lexicon (right(word, 2), length(word));

-- Up to 1000. Left to itself, the planner would look for a rare word by reading the table until it met one.
CREATE FUNCTION search.count_matches(query tsquery) RETURNS bigint LANGUAGE sql STABLE SET enable_seqscan = off
RETURN (SELECT count(*) FROM (SELECT FROM search.products WHERE words @@ query LIMIT 1000) AS matches);

-- For the offers that changed since a given time, and for the start of history.
CREATE INDEX ON aggregate.observations (first_seen) WHERE ended_at IS NULL;
CREATE INDEX ON aggregate.offers (delisted_at) WHERE delisted_at IS NOT NULL;
CREATE INDEX ON aggregate.offers (first_seen);

-- The next function reads reference.matches, which a later migration adds.
SET LOCAL check_function_bodies = off;

-- Prices in two currencies are never compared: the one in which a product is most often offered comes first.
CREATE FUNCTION search.ranked_offers(product bigint, specs jsonb)
RETURNS TABLE (shops integer, site_ids integer[], offers search.offer[]) LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(count(DISTINCT site_id) FILTER (WHERE is_listed AND price IS NOT NULL), 0),
                    count(DISTINCT site_id) FILTER (WHERE is_listed))::integer,
           array_agg(DISTINCT site_id),
           array_agg((id, site_id, is_listed, price, currency, availability, condition)::search.offer
                     ORDER BY NOT is_listed, price IS NULL, in_this_currency DESC, currency,
                              availability IS NOT DISTINCT FROM 'out_of_stock', condition <> 'new', price, id)
    FROM (
        SELECT id, site_id, currency, delisted_at IS NULL AND first_seen IS NOT NULL AS is_listed,
               CASE WHEN delisted_at IS NULL THEN price END AS price,
               CASE WHEN delisted_at IS NULL THEN availability END AS availability,
               lower(coalesce(condition, (SELECT match.specs ->> 'condition' FROM reference.matches AS match WHERE offer_id = id),
                              ranked_offers.specs ->> 'condition', 'new')) AS condition,
               count(price) FILTER (WHERE delisted_at IS NULL) OVER (PARTITION BY currency) AS in_this_currency
        FROM aggregate.offers WHERE product_id = product
    ) AS offer
    HAVING count(*) > 0
$$;

RESET check_function_bodies;

CREATE FUNCTION search.index_products(ids bigint[]) RETURNS void LANGUAGE plpgsql
-- Plans are cached, and one made while the tables were empty would scan them whole.
SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    DELETE FROM search.products WHERE id = ANY (ids);
    WITH worded AS MATERIALIZED (
        SELECT product.id, category_id, shops, record_class, brand, title, site_ids, offers, specs,
               search.fold(left(concat_ws(' ', title, brand, mpn, gtin), 1000)) AS name,
               search.fold(concat_ws(' ',
                   nullif(record_class, 'product'),
                   (SELECT left(string_agg(value #>> '{}', ' '), 20000) FROM jsonb_each(specs)
                    WHERE jsonb_typeof(value) = 'string' OR key = 'year'),
                   (SELECT left(string_agg(DISTINCT concat_ws(' ', nullif(offer.title, product.title), variant, sku), ' '), 4000)
                    FROM aggregate.offers AS offer WHERE product_id = product.id),
                   -- A product's description names its accessories and rivals; a paper's or a job's is its substance.
                   CASE WHEN record_class <> 'product' THEN left(description, 2000) END)) AS rest
        FROM reference.products AS product, search.ranked_offers(id, specs)
        WHERE product.id = ANY (ids)
    ), learned AS (
        INSERT INTO search.lexicon
        SELECT DISTINCT word FROM worded, string_to_table(name || ' ' || rest, ' ') AS word
        WHERE length(word) BETWEEN 3 AND 40 AND ascii(word) > ascii('9')
        ON CONFLICT DO NOTHING
    )
    INSERT INTO search.products
    SELECT id, category_id, shops, record_class, left(brand, 200), title, site_ids, offers, specs,
           setweight(to_tsvector('search.stemmed', name), 'A') || to_tsvector('search.stemmed', rest)
    FROM worded;
END $$;

CREATE FUNCTION search.reprice_products(ids bigint[]) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    UPDATE search.products AS product
    SET (shops, offers) = (SELECT shops, offers FROM search.ranked_offers(product.id, product.specs))
    WHERE id = ANY (ids) AND EXISTS (SELECT FROM aggregate.offers WHERE product_id = product.id);
END $$;

-- A write only notes which products it touched. They are indexed once, as it commits, under one lock. So two workers
-- that price one product in two shops cannot deadlock, nor each miss the other's price.
CREATE UNLOGGED TABLE search.pending (product_ids bigint[] NOT NULL, is_reworded boolean NOT NULL);

CREATE FUNCTION search.note(ids bigint[], is_reworded boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF array_remove(ids, NULL) <> '{}' THEN
        INSERT INTO search.pending VALUES (ids, is_reworded);
    END IF;
END $$;

CREATE FUNCTION search.catch_up() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    reworded bigint[];
    repriced bigint[];
BEGIN
    WITH taken AS (DELETE FROM search.pending RETURNING *)
    SELECT array_agg(id) FILTER (WHERE is_reworded), array_agg(id) FILTER (WHERE NOT is_reworded)
    INTO reworded, repriced
    FROM (SELECT id, bool_or(is_reworded) AS is_reworded FROM taken, unnest(product_ids) AS id GROUP BY id) AS touched;
    IF reworded IS NOT NULL THEN
        PERFORM pg_advisory_xact_lock(hashtext('search'));
        PERFORM search.index_products(reworded);
    END IF;
    IF repriced IS NOT NULL THEN
        PERFORM pg_advisory_xact_lock(hashtext('search'));
        PERFORM search.reprice_products(repriced);
    END IF;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER catch_up AFTER INSERT ON search.pending DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION search.catch_up();

CREATE FUNCTION search.note_offers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM search.note(ARRAY(SELECT product_id FROM touched), true);
    RETURN NULL;
END $$;

-- The usual visit changes only last_seen, and notes nothing.
CREATE FUNCTION search.note_changed_offers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM search.note(ARRAY(
        SELECT product_id FROM (
            SELECT id, product_id, site_id, title, variant, sku FROM before
            UNION ALL SELECT id, product_id, site_id, title, variant, sku FROM after) AS versions
        GROUP BY id, product_id, site_id, title, variant, sku HAVING count(*) = 1), true);
    PERFORM search.note(ARRAY(
        SELECT product_id FROM (
            SELECT id, product_id, price, currency, availability, condition, delisted_at, first_seen FROM after
            EXCEPT SELECT id, product_id, price, currency, availability, condition, delisted_at, first_seen FROM before
        ) AS changed), false);
    RETURN NULL;
END $$;

CREATE FUNCTION search.note_changed_products() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM search.note(ARRAY(
        SELECT id FROM (
            SELECT id, category_id, record_class, title, brand, mpn, gtin, description, specs::text FROM after
            EXCEPT SELECT id, category_id, record_class, title, brand, mpn, gtin, description, specs::text FROM before
        ) AS changed), true);
    RETURN NULL;
END $$;

CREATE TRIGGER index_added AFTER INSERT ON aggregate.offers REFERENCING NEW TABLE AS touched
    FOR EACH STATEMENT EXECUTE FUNCTION search.note_offers();
CREATE TRIGGER index_removed AFTER DELETE ON aggregate.offers REFERENCING OLD TABLE AS touched
    FOR EACH STATEMENT EXECUTE FUNCTION search.note_offers();
CREATE TRIGGER index_changed AFTER UPDATE ON aggregate.offers REFERENCING OLD TABLE AS before NEW TABLE AS after
    FOR EACH STATEMENT EXECUTE FUNCTION search.note_changed_offers();
CREATE TRIGGER index_changed AFTER UPDATE ON reference.products REFERENCING OLD TABLE AS before NEW TABLE AS after
    FOR EACH STATEMENT EXECUTE FUNCTION search.note_changed_products();

-- A merge removes a product, whose number lives on in bookmarks and saved queries. The last offer to leave it leads on.
CREATE TABLE search.departures (
    product_id bigint PRIMARY KEY,
    offer_id   bigint NOT NULL REFERENCES aggregate.offers ON DELETE CASCADE
);
CREATE INDEX ON search.departures (offer_id);

-- The product itself, or the one that it became, or NULL.
CREATE FUNCTION search.successor(product bigint) RETURNS bigint LANGUAGE sql STABLE
RETURN coalesce(
    (SELECT id FROM reference.products WHERE id = product),
    (SELECT offer.product_id FROM search.departures AS departure
     JOIN aggregate.offers AS offer ON offer.id = departure.offer_id WHERE departure.product_id = product));

CREATE FUNCTION search.note_departure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO search.departures VALUES (OLD.product_id, OLD.id)
    ON CONFLICT (product_id) DO UPDATE SET offer_id = excluded.offer_id;
    RETURN NULL;
END $$;

-- An offer that proves to be the double of another hands over its sightings, and is then deleted.
CREATE FUNCTION search.note_double() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE search.departures SET offer_id = NEW.offer_id WHERE offer_id = OLD.offer_id;
    INSERT INTO search.departures
    SELECT product_id, NEW.offer_id FROM aggregate.offers WHERE id = OLD.offer_id AND product_id IS NOT NULL
    ON CONFLICT (product_id) DO UPDATE SET offer_id = excluded.offer_id;
    RETURN NULL;
END $$;

CREATE TRIGGER note_departure AFTER UPDATE OF product_id ON aggregate.offers
    FOR EACH ROW WHEN (OLD.product_id <> NEW.product_id) EXECUTE FUNCTION search.note_departure();
CREATE TRIGGER note_double AFTER UPDATE OF offer_id ON aggregate.sightings
    FOR EACH ROW EXECUTE FUNCTION search.note_double();
