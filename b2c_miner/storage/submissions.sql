-- name: free_sites
SELECT site.key, NOT EXISTS (
           SELECT FROM crawl.passes
           WHERE site_id = site.id AND starts <> '{}' AND tally ? 'pages' AND finished_at > now() - %(traverse_every)s
       ) AS needs_traversal
FROM crawl.sites AS site
WHERE site.status = 'active' AND NOT EXISTS (
    SELECT FROM crawl.submissions
    WHERE site_id = site.id AND (
        job_id = ANY (%(live_jobs)s)
        OR submitted_at > now() - CASE WHEN server = ANY (%(servers)s) THEN %(rest)s ELSE %(silence)s END)
)
ORDER BY site.id;

-- name: record
INSERT INTO crawl.submissions (site_id, job_id, server)
SELECT id, %(job_id)s, %(server)s FROM crawl.sites WHERE key = ANY (%(keys)s)
ON CONFLICT (site_id) DO UPDATE SET job_id = excluded.job_id, server = excluded.server, submitted_at = now();
