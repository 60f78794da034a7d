-- What makes a fact notable enough for headline_findings.
-- Read one as headline_thresholds().min_range_ratio.
CREATE OR REPLACE MACRO headline_thresholds() AS
{
    -- widest_range: the fewest different numbers, and the limits on the largest over the smallest.
    -- The upper limit keeps the ratio within a BIGINT.
    min_range_values: 3,
    min_range_ratio: 100,
    max_range_ratio: 1e18,
    -- odd_one_out: the fewest callables that agree, and the score's divisor per part of the name.
    min_agreeing: 8,
    name_part_divisor: 3,
    -- coin_toss: the smallest minority, and how many times larger the majority may be.
    -- The first is also the fewest callables for hidden_default.
    min_minority: 3,
    max_majority_ratio: 2,
    -- longest_signature: the fewest parameters.
    min_signature_length: 5,
    -- How many ranks a finding drops for each better finding from the same library.
    same_library_penalty: 0.6
}
