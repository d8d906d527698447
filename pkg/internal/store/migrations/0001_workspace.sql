-- +goose Up

-- A doc is the JSON of a type in the catalog package.

CREATE TABLE tables (
    name     TEXT PRIMARY KEY,
    position INTEGER NOT NULL,
    snapshot INTEGER NOT NULL -- the current one
) STRICT;

CREATE TABLE snapshots (
    table_name TEXT NOT NULL REFERENCES tables (name) ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    storage    TEXT NOT NULL,
    doc        TEXT NOT NULL,
    PRIMARY KEY (table_name, number)
) STRICT;

-- One row for each other part of the catalog: relations, metrics and so on.
CREATE TABLE knowledge (
    part TEXT PRIMARY KEY,
    doc  TEXT NOT NULL
) STRICT;

CREATE TABLE stored_values (
    key         TEXT NOT NULL,
    storage     TEXT NOT NULL,
    column_name TEXT NOT NULL,
    value       TEXT NOT NULL,
    PRIMARY KEY (key, storage, column_name, value)
) STRICT, WITHOUT ROWID;

CREATE TABLE history (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    doc   TEXT NOT NULL,
    state BLOB
) STRICT;

CREATE TABLE calls (
    id      INTEGER PRIMARY KEY,
    at      TEXT NOT NULL,
    purpose TEXT NOT NULL,
    subject TEXT NOT NULL,
    doc     TEXT NOT NULL
) STRICT;

CREATE TABLE embeddings (
    model  TEXT NOT NULL,
    digest BLOB NOT NULL, -- SHA-256 of the text
    vector BLOB NOT NULL, -- little-endian float32s
    PRIMARY KEY (model, digest)
) STRICT;
