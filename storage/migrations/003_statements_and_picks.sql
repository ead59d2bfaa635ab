-- format_2.py turns the old records and their history into statements, and then drops them.
ALTER TABLE changes RENAME TO old_changes;
DROP INDEX changes_by_club;
DROP TABLE edits;
DELETE FROM drafts;

CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    revision INTEGER NOT NULL,
    made TEXT NOT NULL CHECK (json_valid(made)), -- who and when
    undone TEXT NOT NULL CHECK (json_valid(undone)) -- likewise, or JSON's null
);
CREATE INDEX changes_by_club ON changes (club_id, revision);
INSERT INTO changes SELECT id, club_id, kind, subject, revision, made, undone FROM old_changes;

-- The records that each change states. Of those with one key, the latest that stands counts.
CREATE TABLE statements (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    key TEXT NOT NULL,
    number INTEGER NOT NULL, -- the order in which the club's statements were made
    change_id INTEGER NOT NULL,
    digest TEXT NOT NULL, -- of its body. Empty says that there is no such record
    PRIMARY KEY (club_id, key, number)
) WITHOUT ROWID;

CREATE TABLE bodies (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    digest TEXT NOT NULL,
    body TEXT NOT NULL CHECK (json_valid(body)), -- as storage/bodies.py writes it
    PRIMARY KEY (club_id, digest)
);

-- Two boats to pick between on a course's next race day. Who won is worked out from the results.
CREATE TABLE duels (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    course_id TEXT NOT NULL,
    after_day TEXT NOT NULL, -- it is sailed on the first race day after this one
    after_race_id TEXT NOT NULL, -- of that day, in case the day was wrong and is corrected
    first_entry_id TEXT NOT NULL, -- no foreign key: an undone upload may be redone
    second_entry_id TEXT NOT NULL,
    percent INTEGER NOT NULL, -- the model's chance, when the duel was set, that the first is ahead
    PRIMARY KEY (club_id, id)
);

-- Every change of mind is kept, since only the results tell which was the last in time.
CREATE TABLE picks (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    duel_id TEXT NOT NULL,
    user_id INTEGER NOT NULL,
    side INTEGER NOT NULL, -- 0 for the first boat, 1 for the second
    made_at TEXT NOT NULL
);
CREATE INDEX picks_by_duel ON picks (club_id, duel_id, user_id);

CREATE TABLE pickers (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL, -- as the server showed it at their latest pick
    PRIMARY KEY (club_id, user_id)
) WITHOUT ROWID;

-- A new club posts on each race day. One that is already here keeps its weekday.
UPDATE clubs SET settings = json_set(settings, '$.posts_weekly', json('true'));

-- A post of format 1 covered one day. The next round takes each post's digests afresh.
UPDATE posts SET body = json_set(body, '$.first_day', json_extract(body, '$.day'))
WHERE json_extract(body, '$.first_day') IS NULL;
UPDATE posts SET body = json_remove(body, '$.day_digest', '$.history_digest')
WHERE json_extract(body, '$.day_digest') != '';
