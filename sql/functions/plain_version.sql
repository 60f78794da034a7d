-- Normalizes a version by removing a leading v and trailing zeros, so that 1.11 equals 1.11.0. Use
-- it to test equality only. To sort versions, use snapshots.version_key.
CREATE OR REPLACE MACRO plain_version(spelling) AS
regexp_replace(
    ltrim(lower(spelling::VARCHAR), 'v'), '^(\d+(?:\.\d+)*?)(?:\.0+)*($|\.?[^.\d].*)', '\1\2'
)
