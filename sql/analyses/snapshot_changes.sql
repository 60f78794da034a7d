-- What changed between two snapshots, by every rule in sql/changes. `sigmart diff` prints this.
-- A rule gives a row per public name, with `severity` and any of `param`, `params`, `old`, `new`,
-- `old_written`, `new_written`, `affects`, `note`, `holds` (further names that the row covers) and
-- `doubt` (why it is not proven, which makes it info). The names of one definition merge here.
-- A change is info too if only incidental_imports make its definition public.
-- grain: change to one definition. `names` has every name that it affects, the best first.
CREATE OR REPLACE MACRO snapshot_changes(old_id, new_id) AS TABLE
WITH known_names AS (
    SELECT
        public_name, snapshot_id = new_id AS is_new, coalesce(full_name, target) AS runs, target,
        -- An inheriting class speaks for its base only under a much shorter name.
        {
            is_alias: public_name <> preferred_name,
            depth: len(string_split(public_name, '.')) + CASE WHEN is_inherited THEN 1.5 ELSE 0 END,
            letters: length(public_name)
        } AS rank
    FROM names
    WHERE snapshot_id IN (old_id, new_id)
),

found AS (FROM all_changes(old_id, new_id)),

routes AS (
    SELECT public_name, unnest(list_transform(
        range(2, len(parts) + 1), lambda depth: array_to_string(parts[:depth], '.')
    )) AS prefix
    FROM (SELECT DISTINCT public_name, string_split(public_name, '.') AS parts FROM found)
),

incidental AS (
    SELECT public_name, min(prefix) AS via
    FROM routes
    WHERE prefix IN (SELECT public_name FROM incidental_imports(old_id))
    GROUP BY public_name
),

findings AS (
    SELECT
        found.rule AS change, public_name, found.param, found.old, found.new, found.old_written,
        found.new_written, found.affects, found.holds, found.note, found.doubt, incidental.via,
        coalesce(found.params, CASE WHEN found.param IS NULL THEN [] ELSE [found.param] END) AS params,
        CASE WHEN found.doubt IS NULL THEN found.severity ELSE 'info' END AS severity,
        CASE WHEN found.param IS NULL THEN known_names.target ELSE known_names.runs END AS definition,
        {is_incidental: incidental.via IS NOT NULL, rank: known_names.rank, name: public_name} AS place
    FROM found
    JOIN known_names USING (public_name)
    LEFT JOIN incidental USING (public_name)
    QUALIFY known_names.is_new = min(known_names.is_new) OVER (PARTITION BY public_name)
),

merged AS (
    SELECT
        change, severity, param, old, new, params,
        list(public_name ORDER BY place)
        || coalesce(list_sort(flatten(list(holds) FILTER (holds IS NOT NULL))), []) AS names,
        arg_min(
            {
                old_written: old_written, new_written: new_written, affects: affects, note: note,
                doubt: doubt, via: via
            },
            place
        ) AS best
    FROM findings
    GROUP BY definition, change, severity, param, params, old, new, doubt IS NULL
),

reported AS (
    SELECT
        names[1] AS name, names, change, CASE WHEN best.via IS NULL THEN severity ELSE 'info' END AS severity, param,
        old, new, params, best.old_written AS old_written, best.new_written AS new_written,
        best.affects AS affects, best.doubt IS NULL AS is_proven,
        nullif(concat_ws(
            '; ', best.note, 'not proven: ' || best.doubt, 'internal: ' || best.via || ' is an import'
        ), '') AS note
    FROM merged
    -- A doubt about something internal is not worth anyone's time.
    WHERE best.via IS NULL OR best.doubt IS NULL AND merged.severity <> 'info'
)

SELECT
    name, names, change, severity, param, old, new, params, old_written, new_written, affects,
    is_proven, note
FROM reported
ORDER BY
    list_position(['breaking', 'silent', 'info'], severity), is_proven,
    len(string_split(name, '.')) - len(regexp_extract_all(name, '\.[A-Z]\w*\.')), name, change, param
