CREATE TABLE relay_jobs (
    id TEXT PRIMARY KEY,
    key_id TEXT NOT NULL,
    -- Empty if there is none.
    context BYTEA NOT NULL,
    public TEXT NOT NULL,
    -- queued, proving, failed, ready or batched.
    state TEXT NOT NULL,
    -- When it came, while it is queued or proving, and after that when its state last changed.
    since BIGINT NOT NULL,
    upload_bytes BIGINT NOT NULL,
    lease BIGINT NOT NULL DEFAULT 0,
    lease_ends BIGINT,
    -- The workers that went silent on it.
    deaths BIGINT NOT NULL DEFAULT 0,
    cause TEXT,
    proof BYTEA,
    call_row BYTEA,
    batch BIGINT,
    place BIGINT,
    UNIQUE (batch, place)
);
CREATE INDEX relay_jobs_by_state ON relay_jobs (state, since);

-- A client's proof lies apart, so that renewing a lease does not write it again.
CREATE TABLE relay_uploads (job TEXT PRIMARY KEY, proof BYTEA NOT NULL);

CREATE TABLE relay_batches (
    id BIGINT PRIMARY KEY,
    key_id TEXT NOT NULL,
    size BIGINT NOT NULL,
    closed BIGINT NOT NULL,
    calldata BYTEA NOT NULL
);
CREATE INDEX relay_batches_by_age ON relay_batches (closed);

CREATE TABLE relay_counters (name TEXT PRIMARY KEY, total BIGINT NOT NULL);
INSERT INTO relay_counters VALUES ('batches', 0), ('batched', 0), ('wraps', 0), ('wrap_ms', 0), ('probes', 0);
