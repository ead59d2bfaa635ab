-- A duel belongs to one series, and its picks close at a time that members are told.
-- Both are NULL for a duel of format 3, which keeps the score that it had.
ALTER TABLE duels ADD COLUMN series_id TEXT;
ALTER TABLE duels ADD COLUMN closes TEXT;

-- The series that the bot has seen under way, and what it has asked an admin about their end.
CREATE TABLE watched_series (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    series_id TEXT NOT NULL,
    body TEXT NOT NULL CHECK (json_valid(body)),
    PRIMARY KEY (club_id, series_id)
) WITHOUT ROWID;

-- The messages that name a champion. Like posts, each is recorded before it is sent.
CREATE TABLE finales (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    body TEXT NOT NULL CHECK (json_valid(body)),
    PRIMARY KEY (club_id, id)
) WITHOUT ROWID;
