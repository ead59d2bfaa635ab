CREATE TABLE clubs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, because caches are keyed by it
    server_id INTEGER UNIQUE, -- NULL for the local club
    revision INTEGER NOT NULL DEFAULT 0, -- rises with every change to races or facts
    settings TEXT NOT NULL DEFAULT '{}' -- JSON: only what an admin has set
);
CREATE UNIQUE INDEX one_local_club ON clubs (server_id IS NULL) WHERE server_id IS NULL;

CREATE TABLE races (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    course TEXT NOT NULL,
    season INTEGER NOT NULL,
    date TEXT,
    label TEXT NOT NULL,
    sources TEXT NOT NULL, -- JSON: class -> the publisher's race id
    position INTEGER NOT NULL,
    void INTEGER NOT NULL,
    saved_by TEXT NOT NULL,
    saved_at TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
) WITHOUT ROWID;

CREATE TABLE results (
    club_id INTEGER NOT NULL,
    race_id TEXT NOT NULL,
    boat TEXT NOT NULL,
    code TEXT NOT NULL,
    place INTEGER,
    corrected_seconds REAL,
    class TEXT NOT NULL,
    PRIMARY KEY (club_id, race_id, boat),
    FOREIGN KEY (club_id, race_id) REFERENCES races ON DELETE CASCADE
) WITHOUT ROWID;

-- What the club has taught the bot: spellings, nicknames, which class sails which course.
CREATE TABLE facts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (club_id, kind, key)
) WITHOUT ROWID;

CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL,
    undone_by TEXT,
    undone_at TEXT,
    reversal TEXT NOT NULL -- JSON: the edit that takes this change back
);
CREATE INDEX changes_by_club ON changes (club_id, id);

-- Previews that wait for an admin: the results that were read, never the file.
CREATE TABLE drafts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
);

CREATE TABLE members (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    boat TEXT NOT NULL,
    PRIMARY KEY (club_id, user_id)
) WITHOUT ROWID;

CREATE TABLE posts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    body TEXT NOT NULL, -- JSON; without a message id it is being sent
    PRIMARY KEY (club_id, id)
);

CREATE TABLE follows (
    club_id INTEGER PRIMARY KEY REFERENCES clubs ON DELETE CASCADE,
    body TEXT NOT NULL
);

CREATE TABLE notices (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    topic TEXT NOT NULL,
    message TEXT NOT NULL,
    detail TEXT NOT NULL,
    told INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (club_id, topic)
);
