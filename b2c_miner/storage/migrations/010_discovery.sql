-- Which site led to which, by the strongest kind of link seen so far.
CREATE TYPE crawl.lead_kind AS ENUM ('brand''s site', 'dealer', 'link');
CREATE TABLE crawl.leads (
    from_site_id integer NOT NULL REFERENCES crawl.sites ON DELETE CASCADE,
    site_id      integer NOT NULL REFERENCES crawl.sites ON DELETE CASCADE,
    how          crawl.lead_kind NOT NULL,
    found_on     text NOT NULL,
    PRIMARY KEY (from_site_id, site_id)
);
CREATE INDEX ON crawl.leads (site_id);

-- The discovered sites that each job last took on, to hold it to `--discover N` across workers and restarts.
CREATE TABLE crawl.admissions (
    job         text NOT NULL,
    site_id     integer NOT NULL REFERENCES crawl.sites ON DELETE CASCADE,
    admitted_at timestamptz NOT NULL,
    PRIMARY KEY (job, site_id)
);

-- What a site's first page says of it.
CREATE TABLE crawl.portraits (
    site_id         integer PRIMARY KEY REFERENCES crawl.sites ON DELETE CASCADE,
    introduction    text NOT NULL,
    has_dealers     boolean NOT NULL,
    sells_wholesale boolean NOT NULL
);
