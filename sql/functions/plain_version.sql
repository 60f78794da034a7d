-- Normalizes a version as PEP 440 does, so that 1.11 equals 1.11.0 and 1.0rc1 equals 1.0.0-rc.1.
-- Use it to test equality only. To sort versions, use snapshots.version_key.
CREATE OR REPLACE MACRO plain_version(spelling) AS
lower(trim(spelling::VARCHAR))
    -- Leading zeros and the default epoch.
    .regexp_replace('(^|\D)0+(\d)', '\1\2', 'g')  -- noqa: PRS
    .regexp_replace('^v?(0!)?', '', 'g')
    -- Other spellings of pre-, post- and development releases.
    .regexp_replace('^([^+]*\d)-(\d+)', '\1post\2', 'g')
    .regexp_replace('^([\d!.]*\d)[-_.]?(a|b)(lpha|eta)?[-_.]?', '\1\2', 'g')
    .regexp_replace('^([\d!.]*\d)[-_.]?(preview|pre|rc|c)[-_.]?', '\1rc', 'g')
    .regexp_replace(
        '^([\d!.]*\d(?:(?:a|b|rc)\d*)?)[-_.]?(?:post|rev|r)(?:[-_.]?(\d+))?([^c]|$)',
        '\1.post\2\3'
    )
    .regexp_replace('^([^+]*?)[-_.]?dev[-_.]?', '\1.dev', 'g')
    -- A missing number is 0.
    .regexp_replace('^([\d!.]*\d(?:a|b|rc))(\D|$)', '\10\2', 'g')
    .regexp_replace('^([^+]*post)(\D|$)', '\10\2', 'g')
    .regexp_replace('^([^+]*dev)(\D|$)', '\10\2', 'g')
    -- Trailing zeros, and the separators of a local version.
    .regexp_replace('^((?:\d+!)?\d+(?:\.\d+)*?)(?:\.0)*($|\.?[^.\d!].*)', '\1\2', 'g')
    .regexp_replace('[-_]', '.', 'g')
