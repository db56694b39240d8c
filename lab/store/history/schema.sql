-- Each body is the JSON of the API's object. The other columns are for look-up.
CREATE TABLE progress (
    journal TEXT NOT NULL,    -- the ID of the event log that these events are from
    seq     INTEGER NOT NULL, -- the last one recorded
    state   BLOB              -- the queue's state at that event or an earlier one
);
INSERT INTO progress VALUES ('', 0, NULL);

CREATE TABLE runs (
    id       INTEGER PRIMARY KEY,
    suite    TEXT NOT NULL,
    schedule TEXT NOT NULL,
    standing TEXT NOT NULL, -- the verdict once done, and until then the stage
    body     TEXT NOT NULL
);
CREATE INDEX runs_by_suite ON runs (suite, id, standing);
CREATE INDEX runs_by_schedule ON runs (schedule, id);
CREATE INDEX runs_by_standing ON runs (standing, id);

CREATE TABLE jobs (
    run  INTEGER NOT NULL,
    job  INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run, job)
) WITHOUT ROWID;

CREATE TABLE attempts (
    id   INTEGER PRIMARY KEY,
    run  INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX attempts_by_run ON attempts (run);

CREATE TABLE tests (
    id       INTEGER PRIMARY KEY,
    suite    TEXT NOT NULL,
    file     TEXT NOT NULL,
    node     TEXT NOT NULL, -- empty unless the run was on each node
    name     TEXT NOT NULL,
    standing TEXT NOT NULL,
    flaky    INTEGER NOT NULL,
    latest   INTEGER NOT NULL, -- its latest result
    body     TEXT NOT NULL,
    UNIQUE (suite, file, node, name)
);
CREATE INDEX tests_by_latest ON tests (latest);
CREATE INDEX tests_by_suite ON tests (suite, latest);
CREATE INDEX tests_by_standing ON tests (standing, latest);
CREATE INDEX tests_by_suite_and_standing ON tests (suite, standing, latest);
CREATE INDEX tests_flaky ON tests (latest, suite, standing) WHERE flaky;
CREATE VIRTUAL TABLE test_names USING fts5 (text, tokenize = 'trigram', content = '');

CREATE TABLE results (
    id       INTEGER PRIMARY KEY,
    run      INTEGER NOT NULL,
    job      INTEGER NOT NULL,
    position INTEGER NOT NULL,
    test     INTEGER NOT NULL,
    final    INTEGER NOT NULL, -- no later try of the test in this run
    verdict  TEXT NOT NULL,
    standing TEXT NOT NULL,
    body     TEXT NOT NULL
);
CREATE INDEX results_by_run ON results (run);
CREATE INDEX results_by_place ON results (run, job, position);
CREATE INDEX results_by_verdict ON results (run, verdict) WHERE final;
CREATE INDEX results_by_standing ON results (run, standing) WHERE final;
CREATE INDEX results_by_test ON results (test);

-- What a run's follower sees, in order: printed lines and results.
CREATE TABLE feed (
    id     INTEGER PRIMARY KEY,
    run    INTEGER NOT NULL,
    line   TEXT,
    result INTEGER
);
CREATE INDEX feed_by_run ON feed (run);

CREATE TABLE notes (
    id   INTEGER PRIMARY KEY,
    body TEXT NOT NULL
);
CREATE TABLE note_nodes (
    node TEXT NOT NULL,
    note INTEGER NOT NULL,
    PRIMARY KEY (node, note)
) WITHOUT ROWID;

PRAGMA user_version = 2;
