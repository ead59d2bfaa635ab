-- A simulated club, as format 1 stores it.
BEGIN TRANSACTION;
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
INSERT INTO "changes" VALUES(1,1,'import','Bay','admin-club (1456074443980800016)','2026-05-13T20:00:00+00:00',NULL,NULL,'{"races":{"aa165370c5ac":null,"889c0d0c6b3a":null},"facts":{"class":{"bay":null}}}');
INSERT INTO "changes" VALUES(2,1,'rename','Bo → Bob','admin-club (1456074443980800016)','2026-05-13T20:00:00+00:00',NULL,NULL,'{"races":{"aa165370c5ac":{"course":"Bay","season":2026,"date":"2026-05-06","label":"R1","results":[["Anna","",1,10.0,"Bay"],["Bo","",2,20.0,"Bay"]],"sources":{"bay":"Bay-1"},"id":"aa165370c5ac","position":1,"void":false,"saved_by":"Manage2Sail","saved_at":"2026-05-13T20:00:00+00:00"},"889c0d0c6b3a":{"course":"Bay","season":2026,"date":"2026-05-13","label":"R2","results":[["Anna","",2,30.0,"Bay"],["Bo","",1,20.0,"Bay"]],"sources":{"bay":"Bay-2"},"id":"889c0d0c6b3a","position":2,"void":false,"saved_by":"Manage2Sail","saved_at":"2026-05-13T20:00:00+00:00"}},"facts":{"spelling":{"bo":null}}}');
INSERT INTO "changes" VALUES(3,1,'void','Bay 2026-05-06 R1','admin-club (1456074443980800016)','2026-05-13T20:00:00+00:00',NULL,NULL,'{"races":{"aa165370c5ac":{"course":"Bay","season":2026,"date":"2026-05-06","label":"R1","results":[["Anna","",1,10.0,"Bay"],["Bob","",2,20.0,"Bay"]],"sources":{"bay":"Bay-1"},"id":"aa165370c5ac","position":1,"void":false,"saved_by":"Manage2Sail","saved_at":"2026-05-13T20:00:00+00:00"}},"facts":{}}');
CREATE TABLE clubs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, because caches are keyed by it
    server_id INTEGER UNIQUE, -- NULL for the local club
    revision INTEGER NOT NULL DEFAULT 0, -- rises with every change to races or facts
    settings TEXT NOT NULL DEFAULT '{}' -- JSON: only what an admin has set
);
INSERT INTO "clubs" VALUES(1,1456074443980800011,3,'{"channel_id":1456074443980800014,"language":"da","contact_id":1456074443980800016}');
CREATE TABLE drafts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
);
INSERT INTO "drafts" VALUES(1,'6fce88a10f101e86','2026-05-14T20:00:00+00:00','{"id":"11111111-2222-3333-4444-555555555555","classes":[{"id":"0c999a4d-3112-5828-b513-e6a1dd5cdd7f","name":"Bay","course":""}],"lines":["Bay = Bay"],"reference":"6fce88a10f101e86"}');
CREATE TABLE facts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (club_id, kind, key)
) WITHOUT ROWID;
INSERT INTO "facts" VALUES(1,'class','bay','Bay');
INSERT INTO "facts" VALUES(1,'spelling','bo','Bob');
CREATE TABLE follows (
    club_id INTEGER PRIMARY KEY REFERENCES clubs ON DELETE CASCADE,
    body TEXT NOT NULL
);
INSERT INTO "follows" VALUES(1,'{"event_id":"11111111-2222-3333-4444-555555555555","classes":[{"id":"0c999a4d-3112-5828-b513-e6a1dd5cdd7f","name":"Bay","course":"Bay"}],"state":"on","started_at":"2026-05-13T20:00:00Z","last_news_at":"2026-05-13T20:00:00Z","last_check_at":"2026-05-13T20:00:00Z","failures":0,"unconfirmed":false,"race_days":[],"read":{},"handled":{},"source_ids":[],"reminded":false}');
CREATE TABLE members (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    boat TEXT NOT NULL,
    PRIMARY KEY (club_id, user_id)
) WITHOUT ROWID;
INSERT INTO "members" VALUES(1,1456074443980800016,'Bo');
CREATE TABLE notices (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    topic TEXT NOT NULL,
    message TEXT NOT NULL,
    detail TEXT NOT NULL,
    told INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (club_id, topic)
);
CREATE TABLE posts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    body TEXT NOT NULL, -- JSON; without a message id it is being sent
    PRIMARY KEY (club_id, id)
);
INSERT INTO "posts" VALUES(1,'dbda2409cedd1a57da5b','{"id":"dbda2409cedd1a57da5b","course":"Bay","day":"2026-05-13","race_ids":["889c0d0c6b3a"],"first_season":2026,"boats":["Anna","Bob"],"day_digest":"3f8d5d7d16de55e6","history_digest":"3f8d5d7d16de55e6","channel_id":1456074443980800014,"after_message_id":1,"message_id":1456074443980800032}');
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
INSERT INTO "races" VALUES(1,'889c0d0c6b3a','Bay',2026,'2026-05-13','R2','{"bay": "Bay-2"}',2,0,'Manage2Sail','2026-05-13T20:00:00+00:00');
INSERT INTO "races" VALUES(1,'aa165370c5ac','Bay',2026,'2026-05-06','R1','{"bay": "Bay-1"}',1,1,'Manage2Sail','2026-05-13T20:00:00+00:00');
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
INSERT INTO "results" VALUES(1,'889c0d0c6b3a','Anna','',2,30.0,'Bay');
INSERT INTO "results" VALUES(1,'889c0d0c6b3a','Bob','',1,20.0,'Bay');
INSERT INTO "results" VALUES(1,'aa165370c5ac','Anna','',1,10.0,'Bay');
INSERT INTO "results" VALUES(1,'aa165370c5ac','Bob','',2,20.0,'Bay');
CREATE UNIQUE INDEX one_local_club ON clubs (server_id IS NULL) WHERE server_id IS NULL;
CREATE INDEX changes_by_club ON changes (club_id, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('clubs',1);
COMMIT;
PRAGMA application_id = 1179406148;
PRAGMA user_version = 1;
