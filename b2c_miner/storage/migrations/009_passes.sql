-- One traversal of one site. Redis holds how far an open pass has come; this is enough to begin it again.
CREATE TABLE crawl.passes (
    id          text PRIMARY KEY DEFAULT gen_random_uuid(),
    site_id     integer NOT NULL REFERENCES crawl.sites ON DELETE CASCADE,
    jobs        text[] NOT NULL,  -- the runs that wait for it
    queue       text NOT NULL,
    budget      integer NOT NULL,
    starts      text[] NOT NULL,
    revisits    boolean NOT NULL,  -- once its links are spent, it goes on to the site's due pages
    max_age     interval,          -- overrides each page's own interval
    parked      text,              -- why it waits for the next run
    started_at  timestamptz NOT NULL,
    finished_at timestamptz,
    tally       jsonb NOT NULL DEFAULT '{}',
    notes       jsonb NOT NULL DEFAULT '{}'
);
CREATE UNIQUE INDEX ON crawl.passes (site_id) WHERE finished_at IS NULL;
CREATE INDEX ON crawl.passes (site_id, started_at);
CREATE INDEX ON crawl.passes (finished_at);
