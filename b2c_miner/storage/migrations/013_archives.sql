-- A span in which everything that a site lists was seen. It delists the items that have no page to answer 404.
CREATE TABLE crawl.inventories (
    site_id    integer NOT NULL REFERENCES crawl.sites ON DELETE CASCADE,
    of_imports boolean NOT NULL,  -- an imported file says nothing of what the crawl lists, nor the other way round
    began_at   timestamptz NOT NULL,
    ended_at   timestamptz NOT NULL,
    PRIMARY KEY (site_id, of_imports, ended_at)
);

-- A WARC file's revisit record names the capture that it repeats, by the one or the other.
ALTER TABLE crawl.captures ADD payload_digest text, ADD refers_to timestamptz;
