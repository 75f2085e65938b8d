-- rooms.sqlite as schema 2 was written.
BEGIN TRANSACTION;
CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, owner TEXT NOT NULL, nickname TEXT NOT NULL, prior TEXT NOT NULL, UNIQUE (room, owner));
INSERT INTO "entries" VALUES(1,'ABCDEF','e0cca2965509df678c8064f5e0b9076016fa752f88a6c749768db83479450cc5','Ann','1:2:18');
INSERT INTO "entries" VALUES(2,'ABCDEF','d2b1f1d83f0ad4f52dec8a1e2091f5c94ffad00ed3528362353fbe97aacd0187','Bo','drawn([0,0.2,1],[0,1,0])');
CREATE TABLE guesses (time REAL NOT NULL, owner TEXT NOT NULL, address TEXT NOT NULL);
CREATE TABLE rooms (code TEXT PRIMARY KEY, owner TEXT NOT NULL, address TEXT NOT NULL, created REAL NOT NULL, question TEXT NOT NULL, link TEXT NOT NULL, stage TEXT NOT NULL, revision INTEGER NOT NULL);
INSERT INTO "rooms" VALUES('ABCDEF','352302489bc2fcf025cf00cda8308033f97ac87712ce90b4d7cd72c58e4c3af9','a1fce4363854ff888cff4b8e7875d600c2682390412a8cf79b37d0b11148b0fa',1798902500.75423,'Left-handed?','app=beta&successes=3&trials=30','revealed',4);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entries',2);
COMMIT;
PRAGMA user_version = 2;
PRAGMA journal_mode = WAL;
