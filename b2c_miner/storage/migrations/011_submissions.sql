-- The scrapyd job that each site was last handed to.
CREATE TABLE crawl.submissions (
    site_id      integer PRIMARY KEY REFERENCES crawl.sites ON DELETE CASCADE,
    job_id       text NOT NULL,
    server       text NOT NULL,
    submitted_at timestamptz NOT NULL DEFAULT now()
);
