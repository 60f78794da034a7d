-- The weights that rank audit findings, from 0 to 1. Each estimates how likely a maintainer is to
-- want to fix that kind of finding. A fix that breaks no caller, such as one to a docstring, is
-- likelier than one that needs a deprecation. Read one as audit_weights().undefined_export.
CREATE OR REPLACE MACRO audit_weights() AS
{
    undefined_export: 1.0,
    documented_bool: 1,
    documented_value: 0.9,
    documented_none: 0.75,
    documented_parameter: 0.85,
    disallowed_value: 0.8,
    disallowed_none: 0.25,
    mutable_empty: 0.55,
    mutable_not_empty: 0.3,
    override_parameter: 0.7,
    override_silent: 0.65,
    override_breaking: 0.6,
    override_info: 0.4,
    -- These six are multiplied by the strength of the evidence.
    order_required: 0.6,
    order_optional: 0.45,
    outlier_value: 0.55,
    outlier_none: 0.4,
    rare_name_optional: 0.5,
    rare_name_required: 0.4,
    -- Every weight is multiplied by this once for each part of the callable's dotted name.
    name_part_factor: 0.95,
    -- For a name that the library's entry points do not export.
    internal_factor: 0.85,
    -- Many findings of a rule in one callable suggest a design, not a slip. Their number is raised
    -- to this power.
    repetition_exponent: -0.25
}
