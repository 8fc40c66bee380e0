-- Format version 2. A change here needs a new version, a migration and a new fixture.

CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    pass_mark REAL NOT NULL,
    revision INTEGER NOT NULL DEFAULT (random()),
    last_open INTEGER NOT NULL DEFAULT FALSE
);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    added_at TEXT NOT NULL  -- ISO 8601, with its offset
);

-- Each file is kept whole. A class is its files replayed in order, so undoing is deleting.
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    name TEXT NOT NULL,
    layout TEXT NOT NULL,
    title TEXT NOT NULL,
    quiz TEXT NOT NULL,
    sitting INTEGER NOT NULL,
    people TEXT NOT NULL,     -- JSON: [[student, key, name, email, id, section, group], ...]
    questions TEXT NOT NULL,  -- JSON: [[label, skill, quiz, wording, full marks, key], ...],
                              -- or in format 1 the first two alone
    answers BLOB NOT NULL,    -- zlib, little-endian: int32 person, int32 question,
                              -- float64 score, int64 microseconds since 1970 (least: unknown)
    checksum INTEGER NOT NULL,  -- CRC-32 of `people`, `questions` and `responses`
    responses TEXT NOT NULL DEFAULT '',  -- JSON: a text for each answer, or else empty
    headings TEXT NOT NULL DEFAULT '',   -- a digest of the file's row of headings
    choices TEXT NOT NULL DEFAULT ''     -- JSON: corrections to make to the next file with those
);

CREATE TABLE student_edits (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    student TEXT NOT NULL,
    detail TEXT NOT NULL,  -- name, section or group
    value TEXT NOT NULL,
    PRIMARY KEY (class_id, student, detail)
);

CREATE TABLE merges (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    student TEXT NOT NULL,
    merged_into TEXT NOT NULL,
    PRIMARY KEY (class_id, student)
);

CREATE TABLE skill_tags (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    question TEXT NOT NULL,  -- with its quiz's title, even while the log leaves that off
    skill TEXT NOT NULL,
    PRIMARY KEY (class_id, question)
);

CREATE TABLE flag_marks (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    student TEXT NOT NULL,
    flag TEXT NOT NULL,
    verdict TEXT NOT NULL,
    answers_seen INTEGER NOT NULL,
    PRIMARY KEY (class_id, student, flag)
);

-- The other classes that a class's forecasts may draw on.
CREATE TABLE context_classes (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    other_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    PRIMARY KEY (class_id, other_id)
);
