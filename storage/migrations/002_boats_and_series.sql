-- format_1.py moves the rows of the old tables into the new ones, and then drops them.
ALTER TABLE races RENAME TO old_races;
ALTER TABLE results RENAME TO old_results;
ALTER TABLE facts RENAME TO old_facts;
ALTER TABLE changes RENAME TO old_changes;
ALTER TABLE members RENAME TO old_members;
ALTER TABLE follows RENAME TO old_follows;
DROP INDEX changes_by_club;
DELETE FROM drafts;

ALTER TABLE clubs ADD COLUMN left_at TEXT;

-- The first check of each followed link finds its problems afresh.
DELETE FROM notices WHERE topic LIKE 'follow/%';

CREATE TABLE follows (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    body TEXT NOT NULL, -- JSON, as storage/follows.py describes
    PRIMARY KEY (club_id, id)
);

-- A notice's detail becomes JSON: a list of permissions, or else text.
UPDATE notices SET detail = CASE message
    WHEN 'notice.permissions'
    THEN '["' || replace(replace(detail, 'read_messages', 'view_channel'), ' ', '", "') || '"]'
    ELSE json_quote(detail)
END;

-- The columns of the next seven tables are the fields of format_2_records.py.
CREATE TABLE courses (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    rates TEXT,
    rates_chosen INTEGER NOT NULL,
    start_month INTEGER,
    fleets TEXT NOT NULL,
    classes TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
) WITHOUT ROWID;

CREATE TABLE entries (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    course_id TEXT NOT NULL,
    entrant TEXT NOT NULL,
    boat TEXT NOT NULL,
    number INTEGER NOT NULL,
    settled INTEGER NOT NULL,
    shown_as TEXT NOT NULL,
    earlier_names TEXT NOT NULL,
    nicknames TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
) WITHOUT ROWID;

CREATE TABLE races (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    course_id TEXT NOT NULL,
    season INTEGER NOT NULL,
    date TEXT,
    label TEXT NOT NULL,
    position INTEGER NOT NULL,
    start TEXT,
    published TEXT,
    publisher_ids TEXT NOT NULL,
    typed INTEGER NOT NULL,
    void INTEGER NOT NULL,
    corrections TEXT NOT NULL,
    saved TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
) WITHOUT ROWID;

CREATE TABLE results (
    club_id INTEGER NOT NULL,
    race_id TEXT NOT NULL,
    entry_id TEXT NOT NULL,
    code TEXT NOT NULL,
    place INTEGER,
    corrected_seconds REAL,
    class TEXT NOT NULL,
    PRIMARY KEY (club_id, race_id, entry_id),
    FOREIGN KEY (club_id, race_id) REFERENCES races ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE series (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    course_id TEXT NOT NULL,
    season INTEGER NOT NULL,
    name TEXT NOT NULL,
    titles TEXT NOT NULL,
    fleet TEXT NOT NULL,
    boat_class TEXT NOT NULL,
    timed INTEGER NOT NULL,
    high_points INTEGER NOT NULL,
    "table" TEXT NOT NULL,
    discards TEXT NOT NULL,
    listed TEXT NOT NULL,
    chosen TEXT NOT NULL,
    race_days TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
) WITHOUT ROWID;

CREATE TABLE series_races (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    series_id TEXT NOT NULL,
    race_id TEXT NOT NULL,
    label TEXT NOT NULL,
    scores TEXT NOT NULL,
    id TEXT GENERATED ALWAYS AS (series_id || '/' || race_id),
    UNIQUE (club_id, id)
);

CREATE TABLE file_habits (
    club_id INTEGER PRIMARY KEY REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    "columns" TEXT NOT NULL,
    encoding TEXT,
    dates TEXT NOT NULL
);

-- Which records each recent revision touched, so that a running bot need load only those.
CREATE TABLE edits (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    ids TEXT NOT NULL, -- JSON: by table
    PRIMARY KEY (club_id, revision)
);

CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    revision INTEGER NOT NULL,
    made TEXT NOT NULL, -- JSON: who and when
    undone TEXT NOT NULL, -- likewise, or JSON's null
    before TEXT, -- JSON: the records that it touched
    after TEXT
);
CREATE INDEX changes_by_club ON changes (club_id, revision);

-- What members have said about their boat's next race day.
CREATE TABLE intentions (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    entry_id TEXT NOT NULL,
    sailing INTEGER NOT NULL,
    from_day TEXT NOT NULL, -- it is about the first race day on or after this one
    UNIQUE (club_id, user_id, entry_id)
);

CREATE TABLE members (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    entry_id TEXT NOT NULL, -- no foreign key: an undone upload may be redone
    PRIMARY KEY (club_id, user_id, entry_id)
) WITHOUT ROWID;
