-- The rows of competing_params, with counts that do not overlap: only one name, only the other, or
-- both.
-- grain: library, or module, in which a callable takes either name. Those that use both names most
-- often come first.
CREATE OR REPLACE MACRO competing_param_counts(
    for_param, for_rival,
    for_library := NULL, for_version := NULL, for_source := NULL, per_module := false
) AS TABLE
SELECT
    library_choice(library, distribution) AS library,
    version, source, module, with_param, with_rival, with_both,
    with_param - with_both AS only_param, with_rival - with_both AS only_rival
FROM competing_params(
    for_param, for_rival, for_library := for_library, for_version := for_version,
    for_source := for_source, per_module := per_module
)
ORDER BY least(with_param, with_rival) DESC, of_callables DESC, library, module
