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

-- A post of format 1 covered one day, and its digests covered less. The next round takes new ones.
UPDATE posts
SET body = json_set(
    json_remove(body, '$.day_digest', '$.history_digest'), '$.first_day', json_extract(body, '$.day')
)
WHERE json_extract(body, '$.first_day') IS NULL;
