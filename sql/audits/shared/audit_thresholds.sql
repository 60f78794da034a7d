-- How much evidence the audit rules need before they treat a pattern as the library's convention.
-- Read one as audit_thresholds().min_majority.
CREATE OR REPLACE MACRO audit_thresholds() AS
{
    -- The fewest callables that establish a convention.
    min_majority: 3,
    -- An exception's signature must be this similar to that of a callable in the majority.
    -- A majority smaller than large_majority needs the higher similarity.
    large_majority: 5,
    min_similarity: 0.6,
    min_similarity_small_majority: 0.8,
    -- How many times larger than the minority the majority must be, for strong and weak evidence.
    strong_evidence_ratio: 3,
    weak_evidence_ratio: 5,
    -- outlying_default: the share of siblings that must agree, and the most that may be outliers.
    min_agreeing_share: 0.7,
    max_outliers: 2,
    -- outlying_default: the larger majorities needed if the usual or the outlying value is None.
    usual_none_ratio: 9,
    min_majority_against_none: 4,
    -- rival_name: the shortest signature, and the fewest pairs of them, that show a substitution.
    min_signature_length: 3,
    min_matching_signatures: 3,
    -- rival_name: a name may be required if at least this share of its uses has no default.
    min_required_share: 0.2,
    -- rival_name: at most one in this many callables with the rare name may take both names.
    uses_per_shared_use: 10
}
