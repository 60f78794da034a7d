-- How many callables of each module take only one of two names, only the other, or both.
-- grain: module in which a callable takes either name. Those that use both most often come first.
CREATE OR REPLACE MACRO rival_modules(
    for_param, for_rival,
    for_library := NULL, for_version := NULL, for_source := NULL, for_snapshot := NULL
) AS TABLE
SELECT
    library, version, source, module, with_param, with_rival, with_both,
    with_param - with_both AS only_param, with_rival - with_both AS only_rival, of_callables
FROM competing_params(
    for_param, for_rival, for_library := for_library, for_version := for_version,
    for_source := for_source, for_snapshot := for_snapshot, per_module := true
)
ORDER BY least(with_param, with_rival) DESC, of_callables DESC, library, module
