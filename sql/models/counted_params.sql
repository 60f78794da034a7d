-- The parameters that statistics count: those that users reach from the entry points of the release
-- that stands for each library, which is the newest that has default values. Each is listed once
-- per callable, no matter how many aliases, overloads or subclasses it has.
-- release: snapshot_id
-- grain: library, callable and parameter name.
FROM counted_params_of(NULL)
