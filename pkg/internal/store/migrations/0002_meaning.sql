-- +goose Up

-- Tables and columns now carry facts in their docs, and the catalog has a calendar.
-- An earlier release would drop both when it wrote, so it must refuse the file.

INSERT OR IGNORE INTO knowledge VALUES ('calendar', '{}');
