-- Format 1. Times are UTC, as 'YYYY-MM-DD HH:MM:SS.SSS'. An id means something in one file only;
-- the UNIQUE columns identify a row across files.

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    command TEXT NOT NULL,
    options TEXT NOT NULL, -- JSON
    seed INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    shards INTEGER NOT NULL,
    state TEXT NOT NULL, -- running, finished, interrupted or failed
    started TEXT NOT NULL,
    updated TEXT NOT NULL,
    commits INTEGER NOT NULL DEFAULT 0, -- of two copies, the one with more is the later
    programs INTEGER NOT NULL DEFAULT 0,
    discarded INTEGER NOT NULL DEFAULT 0,
    executions INTEGER NOT NULL DEFAULT 0,
    cpu_seconds REAL NOT NULL DEFAULT 0,
    wall_seconds REAL NOT NULL DEFAULT 0,
    digest INTEGER NOT NULL DEFAULT 0
);

-- The positions in the shard, from `first` up to but without `beyond`, that the totals cover.
CREATE TABLE progress (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    first INTEGER NOT NULL,
    beyond INTEGER NOT NULL,
    PRIMARY KEY (campaign, first)
) WITHOUT ROWID;

CREATE TABLE counters (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    section TEXT NOT NULL,
    name TEXT NOT NULL,
    scope TEXT NOT NULL, -- a target, a compiler's label or ''
    count INTEGER NOT NULL,
    PRIMARY KEY (campaign, section, name, scope)
) WITHOUT ROWID;

CREATE TABLE tools (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (campaign, name, version)
) WITHOUT ROWID;

CREATE TABLE builds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    compiler TEXT NOT NULL, -- the label, which outlasts builds
    version TEXT NOT NULL,
    hash TEXT NOT NULL,
    revision TEXT NOT NULL,
    UNIQUE (compiler, version, hash, revision)
);

CREATE TABLE campaign_builds (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    build INTEGER NOT NULL REFERENCES builds,
    role TEXT NOT NULL, -- tested or baseline
    PRIMARY KEY (campaign, build, role)
) WITHOUT ROWID;

-- Each signature founds a finding with the same id. Merging findings changes only `finding`, so
-- it can be undone. Triage and state are read from the signature whose id is the finding's.
CREATE TABLE signatures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    finding INTEGER REFERENCES signatures,
    kind TEXT NOT NULL,
    compiler TEXT NOT NULL,
    pass TEXT NOT NULL, -- '' if none is blamed; of passes that share a bug, the first by name
    key TEXT NOT NULL,
    title TEXT NOT NULL,
    split_from INTEGER REFERENCES signatures,
    grouped TEXT, -- when a user last changed `finding`
    hits INTEGER NOT NULL DEFAULT 0,
    first_seen TEXT NOT NULL,
    last_seen TEXT NOT NULL,
    triage TEXT, -- open, reported or ignored; NULL reads as open
    url TEXT,
    note TEXT,
    triaged TEXT,
    state TEXT NOT NULL DEFAULT 'failing', -- or fixed, reopened, flaky, could-not-run
    state_changed TEXT,
    fixed TEXT, -- when a replay passed, unless it has failed since
    reopened TEXT,
    UNIQUE (kind, compiler, key)
);
CREATE INDEX signatures_by_finding ON signatures (finding);

CREATE TRIGGER signature_added AFTER INSERT ON signatures BEGIN
    UPDATE signatures SET finding = id WHERE id = new.id;
END;
CREATE TRIGGER example_split AFTER UPDATE OF split_from ON signatures BEGIN
    UPDATE signatures SET hits = hits + 1 WHERE id = new.id;
    UPDATE signatures SET hits = hits - 1 WHERE id = new.split_from;
END;

CREATE TABLE signature_targets (
    signature INTEGER NOT NULL REFERENCES signatures,
    target TEXT NOT NULL,
    PRIMARY KEY (signature, target)
) WITHOUT ROWID;

-- A hit is one program that fails, on however many targets.
CREATE TABLE hits (
    signature INTEGER NOT NULL REFERENCES signatures,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    targets TEXT NOT NULL,
    count INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    last_seen TEXT NOT NULL,
    news TEXT, -- new or reopened, if this campaign made it so
    attribution TEXT, -- against a baseline: introduced, preexisting, undecided or fixed
    PRIMARY KEY (signature, campaign, targets)
) WITHOUT ROWID;
CREATE INDEX hits_by_campaign ON hits (campaign);

-- Totals are kept with the signature so that no listing has to read `hits`.
CREATE TRIGGER hits_added AFTER INSERT ON hits BEGIN
    UPDATE signatures SET hits = hits + new.count, first_seen = min(first_seen, new.first_seen),
                          last_seen = max(last_seen, new.last_seen) WHERE id = new.signature;
END;
CREATE TRIGGER hits_grown AFTER UPDATE ON hits BEGIN
    UPDATE signatures SET hits = hits + new.count - old.count,
                          last_seen = max(last_seen, new.last_seen) WHERE id = new.signature;
END;

CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE, -- a hash of the signature, command, targets, source and attribution
    signature INTEGER NOT NULL REFERENCES signatures,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    build INTEGER NOT NULL REFERENCES builds,
    found TEXT NOT NULL,
    program INTEGER, -- its number in the campaign
    instructions INTEGER,
    reduced_instructions INTEGER,
    targets TEXT NOT NULL,
    origin TEXT, -- the generator or the file
    command TEXT NOT NULL, -- as --compiler takes it
    baseline_command TEXT,
    attribution TEXT,
    blamed_pass TEXT,
    transformation TEXT,
    witness TEXT,
    difference TEXT,
    expected TEXT,
    actual TEXT,
    facts TEXT, -- JSON: whatever else belongs to this kind of finding
    language TEXT NOT NULL, -- ll or c
    source TEXT NOT NULL,
    after_source TEXT, -- a file that stood for the optimizer's output
    reduced_command TEXT,
    reduced_source TEXT,
    before_pass TEXT, -- the code around the blamed pass, of the reduced case if there is one
    after_pass TEXT
);
CREATE INDEX examples_by_signature ON examples (signature, reduced_instructions, instructions);

CREATE TABLE replays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    signature INTEGER NOT NULL REFERENCES signatures,
    build INTEGER NOT NULL REFERENCES builds,
    replayed TEXT NOT NULL,
    outcome TEXT NOT NULL, -- fails, passes, flaky or could-not-run
    command TEXT NOT NULL,
    detail TEXT
);
CREATE INDEX replays_by_signature ON replays (signature, replayed);

CREATE VIEW findings AS
SELECT head.id, head.kind,
       CASE WHEN head.triage = 'ignored' OR head.state = 'failing'
            THEN coalesce(head.triage, 'open') ELSE head.state END AS status,
       head.compiler, nullif(head.pass, '') AS pass,
       (SELECT group_concat(target) FROM
           (SELECT DISTINCT target FROM signatures s JOIN signature_targets ON signature = s.id
            WHERE s.finding = head.id ORDER BY target)) AS targets,
       (SELECT sum(hits) FROM signatures WHERE finding = head.id) AS hits,
       (SELECT min(coalesce(reduced_instructions, instructions))
        FROM signatures s JOIN examples ON signature = s.id
        WHERE s.finding = head.id) AS instructions,
       (SELECT min(first_seen) FROM signatures WHERE finding = head.id) AS first_seen,
       (SELECT max(last_seen) FROM signatures WHERE finding = head.id) AS last_seen,
       head.fixed, head.reopened, head.title,
       nullif(head.url, '') AS url, nullif(head.note, '') AS note
FROM signatures head WHERE head.finding = head.id;

CREATE VIEW new_findings AS
SELECT * FROM findings WHERE first_seen >= datetime('now', '-1 day');

CREATE VIEW reopened_findings AS
SELECT * FROM findings WHERE status = 'reopened';

CREATE VIEW failing_passes AS
SELECT compiler, pass, count(*) AS findings, sum(hits) AS hits FROM findings
WHERE status NOT IN ('fixed', 'ignored')
GROUP BY compiler, pass ORDER BY findings DESC, hits DESC;

CREATE VIEW finding_history AS
SELECT finding, hits.first_seen AS time, 'hit' AS event, hits.count AS hits, campaign,
       builds.compiler, version, revision
FROM signatures JOIN hits ON signature = signatures.id JOIN campaign_builds USING (campaign)
JOIN builds ON builds.id = build AND builds.compiler = signatures.compiler
    AND role = iif(attribution IS 'fixed', 'baseline', 'tested')
UNION ALL
SELECT finding, replayed, outcome, NULL, NULL, builds.compiler, version, revision
FROM signatures JOIN replays ON signature = signatures.id JOIN builds ON builds.id = build;

CREATE VIEW rule_counts AS
SELECT name AS rule, scope AS target, sum(count) AS count FROM counters WHERE section = 'rule'
GROUP BY name, scope;

CREATE VIEW nights AS
SELECT date(started) AS night, count(*) AS campaigns, sum(programs) AS programs,
       sum(cpu_seconds) AS cpu_seconds,
       sum(programs) / nullif(sum(cpu_seconds), 0) AS programs_per_cpu_second
FROM campaigns WHERE command <> 'check' GROUP BY night;
