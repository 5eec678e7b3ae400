-- name: count_links
SELECT count(*) AS links FROM crawl.leads WHERE from_site_id = %s AND how = 'link';

-- name: record
INSERT INTO crawl.sites (key, name, root_url, status, pattern, on_trial, on_seeded_host)
SELECT site, site, root_url, 'candidate', %(pattern)s, true, on_seeded_host
FROM ROWS FROM (jsonb_to_recordset(%(leads)s) AS (site text, root_url text, on_seeded_host boolean)) WITH ORDINALITY AS lead
WHERE NOT EXISTS (SELECT FROM crawl.sites WHERE key = lead.site)
ORDER BY ordinality
ON CONFLICT (key) DO NOTHING;

INSERT INTO crawl.leads AS known (from_site_id, site_id, how, found_on)
SELECT %(from_site_id)s, site.id, lead.how, %(found_on)s
FROM jsonb_to_recordset(%(leads)s) AS lead (site text, how crawl.lead_kind)
JOIN crawl.sites AS site ON site.key = lead.site
ON CONFLICT (from_site_id, site_id) DO UPDATE SET how = excluded.how, found_on = excluded.found_on
WHERE excluded.how < known.how;

-- Until a site has been sampled, the strongest link to it stands for how it was found and what it is.
UPDATE crawl.sites AS site
SET (found_how, found_on, role) = (
    SELECT how, found_on, CASE how WHEN 'dealer' THEN 'retailer' WHEN 'link' THEN 'unknown' ELSE 'manufacturer' END
    FROM crawl.leads WHERE site_id = site.id ORDER BY how, from_site_id LIMIT 1)
WHERE site.status = 'candidate' AND site.key IN (SELECT site FROM jsonb_to_recordset(%(leads)s) AS lead (site text));

-- name: admit
WITH run AS (
    -- A job's run began with the latest pass over one of its seeds.
    SELECT coalesce(max(started_at), '-infinity') AS began FROM crawl.passes AS pass
    WHERE %(job)s = ANY (jobs) AND starts <> '{}' AND EXISTS (SELECT FROM crawl.seeds WHERE site_id = pass.site_id)
), in_run AS (
    SELECT site_id FROM crawl.passes, run WHERE %(job)s = ANY (jobs) AND (finished_at IS NULL OR finished_at >= began)
), chosen AS (
    SELECT site.id
    FROM crawl.leads AS lead
    JOIN crawl.sites AS site ON site.id = lead.site_id
    WHERE lead.from_site_id IN (SELECT site_id FROM in_run) AND site.id NOT IN (SELECT site_id FROM in_run)
      AND site.status IN ('candidate', 'active') AND NOT EXISTS (SELECT FROM crawl.seeds WHERE site_id = site.id)
      AND (lead.how <> 'link' OR %(ordinary_too)s)
    GROUP BY site.id
    ORDER BY min(lead.how), site.id
    LIMIT greatest(0, %(limit)s - (SELECT count(*) FROM crawl.admissions, run WHERE job = %(job)s AND admitted_at >= began))
), admitted AS (
    INSERT INTO crawl.admissions SELECT %(job)s, id, %(now)s FROM chosen
    ON CONFLICT (job, site_id) DO UPDATE SET admitted_at = excluded.admitted_at
)
UPDATE crawl.sites SET status = 'active' WHERE id IN (SELECT id FROM chosen) RETURNING key;

-- name: end_trial
WITH sample AS (SELECT EXISTS (SELECT FROM aggregate.offers WHERE site_id = %(id)s) OR needs_rendering AS has_records
                FROM crawl.sites WHERE id = %(id)s)
UPDATE crawl.sites
SET on_trial = false,
    status = CASE WHEN has_records THEN status ELSE 'rejected' END,
    status_reason = CASE WHEN has_records THEN status_reason ELSE 'its sample held no records' END
FROM sample
WHERE id = %(id)s AND on_trial AND status = 'active';
