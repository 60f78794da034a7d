-- What changed between two snapshots, by every rule in sql/changes. `sigmart diff` prints this.
-- A rule gives a row per public name, with `severity` and any of `param`, `params`, `old`, `new`,
-- `old_written`, `new_written`, `affects`, `note`, `holds` (further names that the row covers) and
-- `doubt` (why it is not proven, which makes it info). The names of one definition merge here.
-- grain: change to one definition. `names` has every name that it affects, the best first.
CREATE OR REPLACE MACRO snapshot_changes(old_id, new_id) AS TABLE
WITH known_names AS (
    SELECT
        public_name, snapshot_id = new_id AS is_new, coalesce(full_name, target) AS runs, target,
        -- An inheriting class speaks for its base only under a much shorter name.
        {
            is_alias: public_name <> preferred_name,
            depth: len(string_split(public_name, '.')) + if(is_inherited, 1.5, 0),
            letters: length(public_name)
        } AS rank
    FROM names
    WHERE snapshot_id IN (old_id, new_id)
),

findings AS (
    SELECT
        found.rule AS change, found.public_name, found.param, found.old, found.new,
        found.old_written, found.new_written, found.affects, found.holds, found.note, found.doubt,
        coalesce(found.params, if(found.param IS NULL, [], [found.param])) AS params,
        if(found.doubt IS NULL, found.severity, 'info') AS severity,
        if(found.param IS NULL, known_names.target, known_names.runs) AS definition,
        known_names.rank
    FROM all_changes(old_id, new_id) AS found
    JOIN known_names USING (public_name)
    QUALIFY known_names.is_new = min(known_names.is_new) OVER (PARTITION BY found.public_name)
),

merged AS (
    SELECT
        change, severity, param, old, new, params,
        list(public_name ORDER BY rank, public_name)
        || coalesce(list_sort(flatten(list(holds) FILTER (holds IS NOT NULL))), []) AS names,
        first(
            {old_written: old_written, new_written: new_written, affects: affects, note: note, doubt: doubt}
            ORDER BY rank, public_name
        ) AS best
    FROM findings
    GROUP BY definition, change, severity, param, params, old, new, doubt IS NULL
)

SELECT
    names[1] AS name, names, change, severity, param, old, new, params,
    best.old_written AS old_written, best.new_written AS new_written, best.affects AS affects,
    best.doubt IS NULL AS is_proven,
    nullif(concat_ws('; ', best.note, 'not proven: ' || best.doubt), '') AS note
FROM merged
ORDER BY
    list_position(['breaking', 'silent', 'info'], severity), is_proven,
    len(string_split(name, '.')) - len(regexp_extract_all(name, '\.[A-Z]\w*\.')), name, change, param
