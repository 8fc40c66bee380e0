-- Format version 2. A change here needs a new version, a migration and a new fixture.
-- Each list of a class is a table, in the order of `position`. Checksums are CRC-32.

CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    pass_mark REAL NOT NULL,
    revision INTEGER NOT NULL,
    imports_made INTEGER NOT NULL,  -- so that no import's id is used twice
    checksum INTEGER NOT NULL       -- of the columns above
);

-- One row, by which a class that has gone missing is noticed.
CREATE TABLE shelf (
    last_open INTEGER,
    checksum INTEGER NOT NULL  -- of the classes' ids
);

CREATE TABLE checksums (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    list TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (class_id, list)
) WITHOUT ROWID;

-- The results. Opening a class reads these, and none of its files.

CREATE TABLE attempts (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    student INTEGER NOT NULL,    -- these six are positions in `texts`
    question INTEGER NOT NULL,
    drawn INTEGER NOT NULL,      -- the question itself, where `question` is its place in the paper
    skill INTEGER NOT NULL,
    response INTEGER NOT NULL,
    heading INTEGER NOT NULL,    -- stands in for the title of a quiz that has none
    quiz INTEGER NOT NULL,
    score REAL NOT NULL,         -- a share of full marks, or -1 if it has been withdrawn
    time INTEGER NOT NULL,       -- microseconds since 1970, or the least integer if unknown
    "offset" INTEGER NOT NULL,   -- from that, when the attempt began, to the answer's own
    is_utc INTEGER NOT NULL,     -- or else the time is as its file wrote it, with no zone
    source_id INTEGER NOT NULL,  -- the tool's own number for the attempt, or 0
    added_by INTEGER NOT NULL,   -- ids of imports
    changed_by INTEGER NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

CREATE TABLE texts (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

CREATE TABLE students (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    student TEXT NOT NULL,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    section TEXT NOT NULL,
    "group" TEXT NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

-- The decisions.

CREATE TABLE quizzes (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    quiz INTEGER NOT NULL,
    title TEXT NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

CREATE TABLE questions (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    identity TEXT NOT NULL,
    label TEXT NOT NULL,
    home INTEGER NOT NULL,  -- the quiz whose title sets the label apart, or 0
    same_as TEXT NOT NULL,  -- an identity, in this class or another
    tag TEXT,               -- the teacher's skills
    verdict TEXT NOT NULL,  -- on its key: empty, 'checked' or 'left out'
    true_key TEXT NOT NULL, -- if the teacher has had it marked again
    wording TEXT NOT NULL,
    full_marks REAL,
    "key" TEXT NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

CREATE TABLE merges (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    student TEXT NOT NULL,
    merged_into TEXT NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

CREATE TABLE student_edits (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    student TEXT NOT NULL,
    detail TEXT NOT NULL,  -- name, section or group
    value TEXT NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

CREATE TABLE flag_verdicts (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    student TEXT NOT NULL,
    flag TEXT NOT NULL,
    verdict TEXT NOT NULL,
    answers_seen INTEGER NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

-- The other classes that a class's forecasts may draw on. Some may since have been deleted.
CREATE TABLE context_classes (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    other_id INTEGER NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

-- At most one: the Moodle course that the class is kept in step with. No token is ever here.
CREATE TABLE links (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    site TEXT NOT NULL,
    course INTEGER NOT NULL,
    "group" INTEGER NOT NULL,  -- or 0 for the whole course
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

-- Moodle's numbers for the pupils who have been erased, so that no sync brings them back.
CREATE TABLE erased (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

-- The history: what each file said, and where that went. Undo and merging recount from it.

CREATE TABLE imports (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    id INTEGER NOT NULL,
    added_at TEXT NOT NULL,  -- ISO 8601, with its offset
    earlier_pass_mark REAL,  -- if this import set another
    PRIMARY KEY (class_id, position)
) WITHOUT ROWID;

CREATE TABLE files (
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    import_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    layout TEXT NOT NULL,
    title TEXT NOT NULL,
    digest TEXT NOT NULL,     -- of its bytes
    headings TEXT NOT NULL,   -- a digest of its row of headings
    choices TEXT NOT NULL,    -- JSON: corrections to make to the next file with those
    origin TEXT NOT NULL,     -- JSON: [site, its id for the quiz, {attempt: the version fetched}]
    people TEXT NOT NULL,     -- JSON: [[student, key, name, email, id, section, group], ...]
    asked TEXT NOT NULL,      -- JSON: [[label, skill, heading, wording, full marks, key,
                              --         tool's id, question, quiz, drawn as, drawn], ...]
    responses TEXT NOT NULL,  -- JSON: the distinct ones
    answer_count INTEGER NOT NULL,
    answers BLOB NOT NULL,    -- zlib, little-endian: int32 person, asked and response,
                              -- float64 score, int64 time and offset, int8 is_utc, int64 source_id
    PRIMARY KEY (class_id, position)
);
