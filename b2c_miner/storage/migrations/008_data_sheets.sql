-- The documents that product pages link to. A page and its data sheet may arrive in either order.
CREATE TABLE crawl.document_links (
    page_id  bigint NOT NULL REFERENCES crawl.pages ON DELETE CASCADE,
    document uuid NOT NULL,  -- a hash of the document's normalised URL
    PRIMARY KEY (page_id, document)
);
CREATE INDEX ON crawl.document_links (document);

-- What the newest capture of each data sheet says.
CREATE TABLE crawl.data_sheets (
    document   uuid PRIMARY KEY,
    url        text NOT NULL,
    fetched_at timestamptz NOT NULL,
    models     jsonb NOT NULL  -- [{"name": ..., "attributes": {name as shown -> text as shown}}]
);
