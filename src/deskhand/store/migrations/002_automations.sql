CREATE TABLE automations (
    id       TEXT PRIMARY KEY,
    name     TEXT NOT NULL UNIQUE COLLATE NOCASE,
    kind     TEXT NOT NULL,
    paused   INTEGER NOT NULL DEFAULT 0,
    next_due REAL, -- Seconds since 1970.
    body     TEXT NOT NULL
);
CREATE INDEX automations_by_due ON automations (next_due) WHERE NOT paused;
CREATE INDEX automations_by_kind ON automations (kind);

-- One row claims one firing. It names its task before that task exists.
CREATE TABLE runs (
    number     INTEGER PRIMARY KEY,
    automation TEXT NOT NULL,
    cause      TEXT NOT NULL,
    key        TEXT NOT NULL,
    due        TEXT NOT NULL,
    task       TEXT UNIQUE,
    phase      TEXT NOT NULL, -- missed; or queued, open, closed, and erased once its task is deleted.
    outside    TEXT NOT NULL DEFAULT '',
    retries    INTEGER NOT NULL DEFAULT 0,
    worked     REAL NOT NULL DEFAULT 0, -- Seconds, counted against the time limit.
    minded_seq INTEGER NOT NULL DEFAULT 0, -- The task's last move of which the user was told.
    alert      TEXT, -- Until it is dismissed, or the task goes on.
    UNIQUE (automation, cause, key)
);
CREATE INDEX runs_by_automation ON runs (automation, number);
CREATE INDEX runs_by_phase ON runs (phase, automation);
CREATE INDEX runs_with_alerts ON runs (number) WHERE alert IS NOT NULL;

-- The files in a watched folder that have been dealt with.
CREATE TABLE watched_files (
    automation TEXT NOT NULL,
    name       BLOB NOT NULL,
    stamp      TEXT NOT NULL,
    PRIMARY KEY (automation, name)
);

-- A projection of the log.
CREATE TABLE sleeps (
    task  TEXT PRIMARY KEY,
    until REAL NOT NULL,
    watch INTEGER NOT NULL, -- It waits for a job or a file, which have to be looked at.
    event TEXT,
    body  TEXT NOT NULL
);

ALTER TABLE grants ADD COLUMN automation TEXT;
CREATE INDEX grants_by_automation ON grants (automation);
