-- The weights that rank audit findings, from 0 to 1. Each estimates how likely a maintainer is to
-- want to fix that kind of finding. Read one as audit_weights().undefined_export.
CREATE OR REPLACE MACRO audit_weights() AS
{
    undefined_export: 1.0,
    documented_bool: 1,
    documented_value: 0.9,
    documented_none: 0.75,
    documented_parameter: 0.5,
    disallowed_value: 0.8,
    disallowed_none: 0.25,
    mutable_empty: 0.55,
    mutable_not_empty: 0.3,
    override_silent: 0.8,
    override_breaking: 0.6,
    override_info: 0.4,
    -- These six are multiplied by the strength of the evidence.
    order_required: 0.85,
    order_optional: 0.6,
    outlier_value: 0.85,
    outlier_none: 0.6,
    rare_name_optional: 0.8,
    rare_name_required: 0.65,
    -- Every weight is multiplied by this once for each part of the callable's dotted name.
    name_part_factor: 0.92
}
