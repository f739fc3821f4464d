-- The log. AUTOINCREMENT, so that deleting a task never frees a number that a reader has passed.
CREATE TABLE events (
    seq  INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX events_by_task ON events (task, seq);

-- Projections of the log, written in the same transaction as the event.
CREATE TABLE tasks (
    id        TEXT PRIMARY KEY,
    title     TEXT NOT NULL,
    status    TEXT NOT NULL,
    reason    TEXT NOT NULL DEFAULT '',
    setup     TEXT NOT NULL,
    project   TEXT,
    lead      TEXT,
    pinned    INTEGER NOT NULL DEFAULT 0,
    archived  INTEGER NOT NULL DEFAULT 0,
    created   TEXT NOT NULL,
    updated   TEXT NOT NULL,
    moved_seq INTEGER NOT NULL
);
CREATE INDEX tasks_by_recency ON tasks (lead, archived, pinned, moved_seq);
CREATE INDEX tasks_by_status ON tasks (status);

CREATE TABLE asks (
    id   TEXT PRIMARY KEY,
    task TEXT NOT NULL,
    seq  INTEGER NOT NULL,
    open INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX open_asks ON asks (task) WHERE open;

-- A row's id is its event's seq.
CREATE VIRTUAL TABLE search USING fts5 (text, tokenize = 'unicode61 remove_diacritics 2');
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

-- Outlives its task, with the task's id cleared, so that deleting a task does not reset a spending cap.
CREATE TABLE usage (
    seq           INTEGER PRIMARY KEY,
    task          TEXT,
    day           TEXT NOT NULL,
    model         TEXT NOT NULL,
    host          TEXT NOT NULL,
    input_tokens  INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost          REAL
);
CREATE INDEX usage_by_day ON usage (day);

-- The chain covers each body's digest, so a deleted task's bodies can be erased and the rest still verified.
CREATE TABLE audit (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    task   TEXT NOT NULL,
    body   TEXT,
    digest TEXT NOT NULL,
    hash   TEXT NOT NULL
);
CREATE INDEX audit_by_task ON audit (task);

-- A task's grants are a projection; a project's live only here.
CREATE TABLE grants (
    id      TEXT PRIMARY KEY,
    task    TEXT,
    project TEXT,
    body    TEXT NOT NULL
);
CREATE INDEX grants_by_project ON grants (project);

CREATE TABLE projects (
    id   TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    body TEXT NOT NULL
);

CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
