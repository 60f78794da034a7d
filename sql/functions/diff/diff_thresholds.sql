-- The tunable numbers of the diff. Read one as diff_thresholds().similar_name.
CREATE OR REPLACE MACRO diff_thresholds() AS
{
    -- The Jaro-Winkler similarity above which two parameter names may be a rename.
    similar_name: 0.7,
    -- The similarity above which two names are treated as spellings of the same name.
    nearly_same_name: 0.9,
    -- The Jaro similarity above which two messages are taken for one warning.
    similar_message: 0.9,
    -- When choosing the name to report, an inherited name counts as this many parts longer.
    inherited_name_penalty: 1.5
}
