-- The rows of all rules in sql/changes, with the names of one definition merged into one row.
-- A rule returns `severity`, with either a `subject` of diff_subjects or a `pair` and a
-- `public_name`. It may add `param`, `params`, `old`, `new`, `old_written`, `new_written`, `note`
-- and these columns.
--   `affects`  The kind of use that the change affects, as a code from affects_label.
--   `warns_on`  For a deprecation, the kind of use that now warns, as a code from affects_label.
--   `contained_names`  Further names that the row covers, such as a removed module's contents.
--   `forwarded_to`  The callable that has the change. Those that forward to it share one row.
--   `doubt`  Why the change is not proven. A row with a doubt gets the severity info.
-- A change is also info if its definition is public only through incidental_imports. In that case
-- `imported_as` is the name of the import.
-- grain: pair and change to one definition. `names` lists every affected name, the preferred first.
WITH found AS MATERIALIZED (
    SELECT
        all_changes.* REPLACE (
            coalesce(all_changes.pair, diff_subjects.pair) AS pair,
            unnest(coalesce(names, [public_name])) AS public_name
        )
    FROM all_changes
    LEFT JOIN diff_subjects USING (subject)
),

found_names AS MATERIALIZED (
    SELECT DISTINCT pair, old_key, new_key, public_name FROM found JOIN compared_pairs USING (pair)
),

-- A name is described as the old snapshot has it, unless only the new one does.
known_names AS (
    SELECT
        pair, public_name, coalesce(full_name, target) AS callable, target,
        -- Prefer the name in the defining class, unless a subclass has a much shorter name.
        {
            is_alias: public_name <> preferred_name,
            depth: len(string_split(public_name, '.'))
                + CASE WHEN is_inherited THEN diff_thresholds().inherited_name_penalty ELSE 0 END,
            is_secondary: NOT is_primary, name_length: length(public_name)
        } AS rank
    FROM compared_names
    JOIN (SELECT *, unnest([old_key, new_key]) AS snapshot_key FROM found_names)
        USING (snapshot_key, public_name)
    QUALIFY row_number() OVER (PARTITION BY pair, public_name ORDER BY snapshot_key <> old_key) = 1
),

incidental AS (
    SELECT pair, public_name, min(prefix) AS via
    FROM with_prefixes('found_names')
    SEMI JOIN (SELECT snapshot_key AS old_key, public_name AS prefix FROM incidental_imports)
        USING (old_key, prefix)
    GROUP BY pair, public_name
),

findings AS (
    SELECT
        pair, found.rule AS change, public_name, found.param, found.old, found.new,
        found.old_written, found.new_written, found.affects, found.warns_on, found.contained_names,
        found.note, found.doubt, incidental.via,
        coalesce(found.params, CASE
            WHEN found.param IS NULL THEN []
            ELSE [found.param]
        END) AS params,
        CASE WHEN found.doubt IS NULL THEN found.severity ELSE 'info' END AS severity,
        CASE
            WHEN found.param IS NULL THEN known_names.target
            ELSE coalesce('**' || found.forwarded_to, known_names.callable)
        END AS definition,
        {
            is_incidental: incidental.via IS NOT NULL, rank: known_names.rank, name: public_name
        } AS preference
    FROM found
    JOIN known_names USING (pair, public_name)
    LEFT JOIN incidental USING (pair, public_name)
),

merged AS (
    SELECT
        pair, change, severity, param, old, new, params,
        list(public_name ORDER BY preference)
        || coalesce(
            list_sort(flatten(list(contained_names) FILTER (contained_names IS NOT NULL))), []
        ) AS names,
        arg_min(
            {
                old_written: old_written, new_written: new_written, affects: affects, note: note,
                warns_on: warns_on, doubt: doubt, via: via
            },
            preference
        ) AS best
    FROM findings
    GROUP BY pair, definition, change, severity, param, params, old, new, doubt IS NULL
)

SELECT
    row_number() OVER () AS change_id, pair, names[1] AS name, names, change,
    CASE WHEN best.via IS NULL THEN severity ELSE 'info' END AS severity,
    param, old, new, params, best.old_written AS old_written, best.new_written AS new_written,
    best.affects AS affects, best.warns_on AS warns_on, best.note AS note, best.doubt AS doubt,
    best.via AS imported_as
FROM merged
-- For an internal name, report only proven changes that would be breaking or silent.
WHERE best.via IS NULL OR best.doubt IS NULL AND merged.severity <> 'info'
