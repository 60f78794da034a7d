-- The rows of all rules in sql/changes, with the names of one definition merged into one row.
-- A rule returns one row per public name, with `public_name`, `severity` and any of `param`,
-- `params`, `old`, `new`, `old_written`, `new_written`, `note` and these columns.
--   `affects`  The kind of use that the change affects, as a code from affects_label.
--   `warns_on`  For a deprecation, the kind of use that now warns, as a code from affects_label.
--   `contained_names`  Further names that the row covers, such as a removed module's contents.
--   `doubt`  Why the change is not proven. A row with a doubt gets the severity info.
-- A change is also info if its definition is public only through incidental_imports. In that case
-- `imported_as` is the name of the import.
-- grain: change to one definition. `names` lists every affected name, the preferred one first.
CREATE OR REPLACE MACRO diff_changes(old_id, new_id) AS TABLE
WITH known_names AS (
    SELECT
        public_name, coalesce(full_name, target) AS callable, target,
        -- Prefer the name in the defining class, unless a subclass has a much shorter name.
        {
            is_alias: public_name <> preferred_name,
            depth: len(string_split(public_name, '.'))
                + CASE WHEN is_inherited THEN diff_thresholds().inherited_name_penalty ELSE 0 END,
            name_length: length(public_name)
        } AS rank
    FROM names
    WHERE snapshot_id IN (old_id, new_id) AND (
        snapshot_id = old_id
        OR public_name NOT IN (SELECT public_name FROM names WHERE snapshot_id = old_id)
    )
),

found AS (FROM all_changes(old_id, new_id)),

prefixes AS (
    SELECT public_name, unnest(name_prefixes(public_name)) AS prefix
    FROM (SELECT DISTINCT public_name FROM found)
),

incidental AS (
    SELECT public_name, min(prefix) AS via
    FROM prefixes
    WHERE prefix IN (SELECT public_name FROM incidental_imports(old_id))
    GROUP BY public_name
),

findings AS (
    SELECT
        found.rule AS change, public_name, found.param, found.old, found.new, found.old_written,
        found.new_written, found.affects, found.warns_on, found.contained_names, found.note,
        found.doubt, incidental.via,
        coalesce(found.params, CASE
            WHEN found.param IS NULL THEN []
            ELSE [found.param]
        END) AS params,
        CASE WHEN found.doubt IS NULL THEN found.severity ELSE 'info' END AS severity,
        CASE
            WHEN found.param IS NULL THEN known_names.target
            ELSE known_names.callable
        END AS definition,
        {
            is_incidental: incidental.via IS NOT NULL, rank: known_names.rank, name: public_name
        } AS preference
    FROM found
    JOIN known_names USING (public_name)
    LEFT JOIN incidental USING (public_name)
),

merged AS (
    SELECT
        change, severity, param, old, new, params,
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
    GROUP BY definition, change, severity, param, params, old, new, doubt IS NULL
)

SELECT
    names[1] AS name, names, change,
    CASE WHEN best.via IS NULL THEN severity ELSE 'info' END AS severity,
    param, old, new, params, best.old_written AS old_written, best.new_written AS new_written,
    best.affects AS affects, best.warns_on AS warns_on, best.note AS note, best.doubt AS doubt,
    best.via AS imported_as
FROM merged
-- For an internal name, report only proven changes that would be breaking or silent.
WHERE best.via IS NULL OR best.doubt IS NULL AND merged.severity <> 'info'
