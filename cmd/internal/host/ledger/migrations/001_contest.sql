-- A released migration never changes: a change to the store is a new file.

-- +goose Up
CREATE TABLE contest (
    id                 INTEGER PRIMARY KEY CHECK (id = 1),
    final_seed         TEXT NOT NULL,
    ladder_seed        TEXT NOT NULL,
    alias_secret       TEXT NOT NULL,
    rules_salt         TEXT NOT NULL,
    instructor_link    TEXT NOT NULL,
    instructor_session TEXT NOT NULL,
    class_code         TEXT NOT NULL,
    roster_hash        TEXT NOT NULL,
    url                TEXT NOT NULL,
    final_running      INTEGER NOT NULL,
    final_done         INTEGER NOT NULL,
    final_published    INTEGER NOT NULL,
    shows_feedback     INTEGER NOT NULL
);

CREATE TABLE teams (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL DEFAULT '',
    name_key   TEXT UNIQUE,
    name_fixed INTEGER NOT NULL DEFAULT 0,
    removed    INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE students (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    team      INTEGER NOT NULL REFERENCES teams,
    name      TEXT NOT NULL,
    school_id TEXT NOT NULL,
    id_key    TEXT UNIQUE,
    email     TEXT NOT NULL,
    platform  TEXT NOT NULL,
    link      TEXT NOT NULL UNIQUE,
    session   TEXT NOT NULL UNIQUE,
    extension TIMESTAMP NOT NULL,
    has_come  INTEGER NOT NULL,
    stuck     TEXT NOT NULL
);
CREATE INDEX students_by_team ON students (team);

CREATE TABLE sources (
    hash TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    zip  BLOB NOT NULL
);

CREATE TABLE versions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    student  INTEGER NOT NULL REFERENCES students,
    source   TEXT NOT NULL REFERENCES sources,
    label    TEXT NOT NULL,
    arrived  TIMESTAMP NOT NULL,
    accepted INTEGER NOT NULL DEFAULT 0,
    terms    TEXT NOT NULL DEFAULT '',
    can_play INTEGER NOT NULL DEFAULT 0,
    notice   TEXT NOT NULL DEFAULT '{}',
    elo      REAL NOT NULL DEFAULT 0,
    place    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX versions_by_student ON versions (student);

CREATE TABLE drafts (
    student  INTEGER NOT NULL REFERENCES students,
    kind     TEXT NOT NULL,
    file     TEXT NOT NULL,
    text     TEXT NOT NULL,
    revision INTEGER NOT NULL,
    UNIQUE (student, kind)
);

CREATE TABLE moments (
    at  TIMESTAMP PRIMARY KEY,
    elo TEXT NOT NULL
);

CREATE TABLE finalists (
    final    INTEGER NOT NULL,
    student  INTEGER NOT NULL REFERENCES students,
    team     INTEGER NOT NULL REFERENCES teams,
    version  INTEGER NOT NULL REFERENCES versions,
    grade    REAL NOT NULL,
    feedback TEXT NOT NULL,
    PRIMARY KEY (final, student)
);
