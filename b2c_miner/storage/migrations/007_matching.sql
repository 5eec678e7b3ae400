-- How each offer was read, and why it is in its product.
CREATE TABLE reference.matches (
    offer_id       bigint PRIMARY KEY REFERENCES aggregate.offers ON DELETE CASCADE,
    specs          jsonb NOT NULL,  -- as in reference.products, but of this offer alone
    sources        jsonb NOT NULL,
    kind           text,
    reason         text,  -- NULL: it matched nothing, and began a product
    probability    real,
    other_offer_id bigint,
    pinned         boolean NOT NULL DEFAULT false  -- by an administrator, so matching never moves it
);

-- Offers that an administrator told apart, in both directions.
CREATE TABLE reference.kept_apart (
    offer_id       bigint REFERENCES aggregate.offers ON DELETE CASCADE,
    other_offer_id bigint NOT NULL,
    PRIMARY KEY (offer_id, other_offer_id)
);

-- The review queue. It names offers, since products come and go as they are merged.
CREATE TABLE reference.doubts (
    offer_id       bigint REFERENCES aggregate.offers ON DELETE CASCADE,
    other_offer_id bigint NOT NULL,
    probability    real NOT NULL,
    reason         text NOT NULL,
    PRIMARY KEY (offer_id, other_offer_id)
);

-- Offers to be placed again. There is no foreign key, which would wait for the worker that is writing the offer.
CREATE TABLE reference.unsettled (offer_id bigint PRIMARY KEY);

-- The candidate index: a hashed code, word or pair of words, with its products and the site that gave it to each.
-- Both are NULL once the key is too common to be of use.
CREATE TABLE reference.postings (
    key         bigint PRIMARY KEY,
    product_ids bigint[],
    site_ids    integer[]
) WITH (fillfactor = 85);

-- What stated attributes have taught the reading of titles.
CREATE TABLE reference.terms (
    phrase text NOT NULL,
    field  text NOT NULL,
    value  text NOT NULL,
    PRIMARY KEY (phrase, field)
);

CREATE TABLE reference.title_orders (
    site_id integer REFERENCES crawl.sites ON DELETE CASCADE,
    earlier text NOT NULL,
    later   text NOT NULL,
    titles  integer NOT NULL,
    PRIMARY KEY (site_id, earlier, later)
);

-- Evidence for synonyms: two wordings of one thing, and the products on which sites used one each.
CREATE TABLE reference.agreements (
    kind      text NOT NULL,
    term      text NOT NULL,
    canonical text NOT NULL,
    example   text NOT NULL,
    PRIMARY KEY (kind, term, canonical, example)
);
