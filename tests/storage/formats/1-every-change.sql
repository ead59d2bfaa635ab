-- Written by version 0.1.0, with every kind of change. The boats are invented.
PRAGMA application_id = 1179406148;
PRAGMA user_version = 1;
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
INSERT INTO "changes" VALUES(1,1,'import','file','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"02f62af0ff35":null,"36f573eb4fcb":null,"0a61306e14f0":null,"af7a7d92e7ed":null,"e7cd52de1764":null},"facts":{"heading":{"jolle":null},"file":{"encoding":null}}}');
INSERT INTO "changes" VALUES(2,1,'merge','Karl → Carl','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"0a61306e14f0":{"course":"Bay","season":2026,"date":"2026-05-20","label":"R3","results":[["Anna","",1,null,""],["Bo","",3,null,""],["Dea","DNF",null,null,""],["Karl","",2,null,""]],"sources":{},"id":"0a61306e14f0","position":3,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"}},"facts":{"spelling":{"karl":null}}}');
INSERT INTO "changes" VALUES(3,1,'rename','Bo → Bo Keel','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"02f62af0ff35":{"course":"Bay","season":2026,"date":"2026-05-06","label":"R1","results":[["Anna","",1,null,""],["Bo","",2,null,""],["Carl","",3,null,""],["Dea","",4,null,""]],"sources":{},"id":"02f62af0ff35","position":1,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"},"36f573eb4fcb":{"course":"Bay","season":2026,"date":"2026-05-13","label":"R2","results":[["Anna","",2,null,""],["Bo","",1,null,""],["Carl","",3,null,""],["Dea","",3,null,""]],"sources":{},"id":"36f573eb4fcb","position":2,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"},"0a61306e14f0":{"course":"Bay","season":2026,"date":"2026-05-20","label":"R3","results":[["Anna","",1,null,""],["Bo","",3,null,""],["Carl","",2,null,""],["Dea","DNF",null,null,""]],"sources":{},"id":"0a61306e14f0","position":3,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"},"af7a7d92e7ed":{"course":"Bay","season":2026,"date":"2026-05-27","label":"R4","results":[["Anna","",2,null,""],["Bo","",3,null,""],["Carl","",4,null,""],["Dea","",1,null,""]],"sources":{},"id":"af7a7d92e7ed","position":4,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"},"e7cd52de1764":{"course":"Bay","season":2026,"date":"2026-06-03","label":"R5","results":[["Anna","",1,null,""],["Bo","",2,null,""],["Carl","",4,null,""],["Dea","",3,null,""]],"sources":{},"id":"e7cd52de1764","position":5,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"}},"facts":{"spelling":{"bo":null}}}');
INSERT INTO "changes" VALUES(4,1,'nickname','The Boss = Dea','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{},"facts":{"nickname":{"theboss":null}}}');
INSERT INTO "changes" VALUES(5,1,'void','Bay 2026-05-13 R2','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"36f573eb4fcb":{"course":"Bay","season":2026,"date":"2026-05-13","label":"R2","results":[["Anna","",2,null,""],["Bo Keel","",1,null,""],["Carl","",3,null,""],["Dea","",3,null,""]],"sources":{},"id":"36f573eb4fcb","position":2,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"}},"facts":{}}');
INSERT INTO "changes" VALUES(6,1,'void','Bay 2026-05-27 R4','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"af7a7d92e7ed":{"course":"Bay","season":2026,"date":"2026-05-27","label":"R4","results":[["Anna","",2,null,""],["Bo Keel","",3,null,""],["Carl","",4,null,""],["Dea","",1,null,""]],"sources":{},"id":"af7a7d92e7ed","position":4,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"}},"facts":{}}');
INSERT INTO "changes" VALUES(7,1,'unvoid','Bay 2026-05-27 R4','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"af7a7d92e7ed":{"course":"Bay","season":2026,"date":"2026-05-27","label":"R4","results":[["Anna","",2,null,""],["Bo Keel","",3,null,""],["Carl","",4,null,""],["Dea","",1,null,""]],"sources":{},"id":"af7a7d92e7ed","position":4,"void":true,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"}},"facts":{}}');
INSERT INTO "changes" VALUES(8,1,'import','file','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"0a61306e14f0":{"course":"Bay","season":2026,"date":"2026-05-20","label":"R3","results":[["Anna","",1,null,""],["Bo Keel","",3,null,""],["Carl","",2,null,""],["Dea","DNF",null,null,""]],"sources":{},"id":"0a61306e14f0","position":3,"void":false,"saved_by":"admin (42)","saved_at":"2026-06-03T20:30:00+00:00"}},"facts":{"fleet":{"wednesday":null}}}');
INSERT INTO "changes" VALUES(9,1,'import','file','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"49ace16bdbf0":null},"facts":{}}');
INSERT INTO "changes" VALUES(10,1,'import','file','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"0c296284ff1c":null},"facts":{}}');
INSERT INTO "changes" VALUES(11,1,'import','file','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"670c054f34a0":null,"ff07f81f7c8f":null},"facts":{}}');
INSERT INTO "changes" VALUES(12,1,'import','file','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"c90da561810d":null},"facts":{}}');
INSERT INTO "changes" VALUES(13,1,'import','Sea','admin (42)','2026-06-03T20:30:00+00:00',NULL,NULL,'{"races":{"5345519812b3":null},"facts":{"class":{"big":null,"small":null}}}');
INSERT INTO "changes" VALUES(14,1,'import','Sea','admin (42)','2026-06-03T20:30:00+00:00','admin (42)','2026-06-03T20:30:00+00:00','{"races":{"ca09391f3d88":null},"facts":{}}');
CREATE TABLE clubs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, because caches are keyed by it
    server_id INTEGER UNIQUE, -- NULL for the local club
    revision INTEGER NOT NULL DEFAULT 0, -- rises with every change to races or facts
    settings TEXT NOT NULL DEFAULT '{}' -- JSON: only what an admin has set
);
INSERT INTO "clubs" VALUES(1,7,15,'{"channel_id":70,"language":"da","role_id":5,"prior_sd":1.0,"tuned_on":[]}');
CREATE TABLE drafts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    id TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (club_id, id)
);
CREATE TABLE facts (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (club_id, kind, key)
) WITHOUT ROWID;
INSERT INTO "facts" VALUES(1,'class','big','Sea');
INSERT INTO "facts" VALUES(1,'class','small','Sea');
INSERT INTO "facts" VALUES(1,'file','encoding','cp1257');
INSERT INTO "facts" VALUES(1,'fleet','wednesday','Bay');
INSERT INTO "facts" VALUES(1,'heading','jolle','boat');
INSERT INTO "facts" VALUES(1,'nickname','theboss','Dea');
INSERT INTO "facts" VALUES(1,'spelling','bo','Bo Keel');
INSERT INTO "facts" VALUES(1,'spelling','karl','Carl');
INSERT INTO "facts" VALUES(1,'undone','Big-2','yes');
INSERT INTO "facts" VALUES(1,'undone','Small-2','yes');
CREATE TABLE follows (
    club_id INTEGER PRIMARY KEY REFERENCES clubs ON DELETE CASCADE,
    body TEXT NOT NULL
);
INSERT INTO "follows" VALUES(1,'{"event_id":"11111111-2222-3333-4444-555555555555","classes":[{"id":"a","name":"Big","course":"Sea"},{"id":"b","name":"Small","course":"Sea"}],"state":"on","started_at":"2026-06-03T20:30:00Z","last_news_at":"2026-06-03T20:30:00Z","last_check_at":null,"failures":0,"unconfirmed":false,"race_days":[],"read":{},"handled":{},"source_ids":[],"reminded":false}');
CREATE TABLE members (
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    boat TEXT NOT NULL,
    PRIMARY KEY (club_id, user_id)
) WITHOUT ROWID;
INSERT INTO "members" VALUES(1,1,'Karl');
INSERT INTO "members" VALUES(1,2,'Bo Keel');
INSERT INTO "members" VALUES(1,3,'Anna');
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
INSERT INTO "posts" VALUES(1,'311c144affa8ddfa1f24','{"id":"311c144affa8ddfa1f24","course":"Bay","day":"2026-06-03","race_ids":["e7cd52de1764"],"first_season":2026,"boats":["Anna","Bo Keel","Carl","Dea"],"day_digest":"6fba2e417326c040","history_digest":"cc8bffb6f2d5d194","channel_id":70,"after_message_id":1,"message_id":903}');
INSERT INTO "posts" VALUES(1,'117410ee57bb4d8fd4b8','{"id":"117410ee57bb4d8fd4b8","course":"Sea","day":"2026-05-26","race_ids":["5345519812b3"],"first_season":2026,"boats":["Ida","Jo","Kit"],"day_digest":"c8c613700cb36f67","history_digest":"c8c613700cb36f67","channel_id":70,"after_message_id":1,"message_id":903}');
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
INSERT INTO "races" VALUES(1,'02f62af0ff35','Bay',2026,'2026-05-06','R1','{}',1,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'0a61306e14f0','Bay',2026,'2026-05-20','R3','{}',3,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'0c296284ff1c','Sound',2026,'2026-05-14','R2','{}',7,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'36f573eb4fcb','Bay',2026,'2026-05-13','R2','{}',2,1,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'49ace16bdbf0','Sound',2026,'2026-05-07','R1','{}',6,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'5345519812b3','Sea',2026,'2026-05-26','R1','{"big": "Big-1", "small": "Small-1"}',11,0,'Manage2Sail','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'670c054f34a0','Pond',2026,NULL,'R1','{}',8,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'af7a7d92e7ed','Bay',2026,'2026-05-27','R4','{}',4,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'c90da561810d','Pond',2026,NULL,'R1 (2)','{}',10,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'e7cd52de1764','Bay',2026,'2026-06-03','R5','{}',5,0,'admin (42)','2026-06-03T20:30:00+00:00');
INSERT INTO "races" VALUES(1,'ff07f81f7c8f','Pond',2026,NULL,'R2','{}',9,0,'admin (42)','2026-06-03T20:30:00+00:00');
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
INSERT INTO "results" VALUES(1,'02f62af0ff35','Anna','',1,NULL,'');
INSERT INTO "results" VALUES(1,'02f62af0ff35','Bo Keel','',2,NULL,'');
INSERT INTO "results" VALUES(1,'02f62af0ff35','Carl','',3,NULL,'');
INSERT INTO "results" VALUES(1,'02f62af0ff35','Dea','',4,NULL,'');
INSERT INTO "results" VALUES(1,'0a61306e14f0','Anna','',2,NULL,'');
INSERT INTO "results" VALUES(1,'0a61306e14f0','Bo Keel','',1,NULL,'');
INSERT INTO "results" VALUES(1,'0a61306e14f0','Carl','',3,NULL,'');
INSERT INTO "results" VALUES(1,'0a61306e14f0','Dea','',4,NULL,'');
INSERT INTO "results" VALUES(1,'0c296284ff1c','Anna','',3,NULL,'');
INSERT INTO "results" VALUES(1,'0c296284ff1c','Frida','',2,NULL,'');
INSERT INTO "results" VALUES(1,'0c296284ff1c','No Name','',1,NULL,'');
INSERT INTO "results" VALUES(1,'36f573eb4fcb','Anna','',2,NULL,'');
INSERT INTO "results" VALUES(1,'36f573eb4fcb','Bo Keel','',1,NULL,'');
INSERT INTO "results" VALUES(1,'36f573eb4fcb','Carl','',3,NULL,'');
INSERT INTO "results" VALUES(1,'36f573eb4fcb','Dea','',3,NULL,'');
INSERT INTO "results" VALUES(1,'49ace16bdbf0','Anna','',3,NULL,'');
INSERT INTO "results" VALUES(1,'49ace16bdbf0','Frida','',1,NULL,'');
INSERT INTO "results" VALUES(1,'49ace16bdbf0','No Name','',2,NULL,'');
INSERT INTO "results" VALUES(1,'5345519812b3','Ida','',1,3000.0,'Big');
INSERT INTO "results" VALUES(1,'5345519812b3','Jo','',2,3200.0,'Big');
INSERT INTO "results" VALUES(1,'5345519812b3','Kit','',1,3100.0,'Small');
INSERT INTO "results" VALUES(1,'670c054f34a0','Gull','',1,NULL,'');
INSERT INTO "results" VALUES(1,'670c054f34a0','Skua','',3,NULL,'');
INSERT INTO "results" VALUES(1,'670c054f34a0','Tern','',2,NULL,'');
INSERT INTO "results" VALUES(1,'af7a7d92e7ed','Anna','',2,NULL,'');
INSERT INTO "results" VALUES(1,'af7a7d92e7ed','Bo Keel','',3,NULL,'');
INSERT INTO "results" VALUES(1,'af7a7d92e7ed','Carl','',4,NULL,'');
INSERT INTO "results" VALUES(1,'af7a7d92e7ed','Dea','',1,NULL,'');
INSERT INTO "results" VALUES(1,'c90da561810d','Gull','',3,NULL,'');
INSERT INTO "results" VALUES(1,'c90da561810d','Skua','',1,NULL,'');
INSERT INTO "results" VALUES(1,'c90da561810d','Tern','',2,NULL,'');
INSERT INTO "results" VALUES(1,'e7cd52de1764','Anna','',1,NULL,'');
INSERT INTO "results" VALUES(1,'e7cd52de1764','Bo Keel','',2,NULL,'');
INSERT INTO "results" VALUES(1,'e7cd52de1764','Carl','',4,NULL,'');
INSERT INTO "results" VALUES(1,'e7cd52de1764','Dea','',3,NULL,'');
INSERT INTO "results" VALUES(1,'ff07f81f7c8f','Gull','',2,NULL,'');
INSERT INTO "results" VALUES(1,'ff07f81f7c8f','Skua','',3,NULL,'');
INSERT INTO "results" VALUES(1,'ff07f81f7c8f','Tern','',1,NULL,'');
CREATE UNIQUE INDEX one_local_club ON clubs (server_id IS NULL) WHERE server_id IS NULL;
CREATE INDEX changes_by_club ON changes (club_id, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('clubs',1);
COMMIT;
