-- Whether canonical Python text contains a dotted name from another library, such as sys.maxsize,
-- alone or in a container. The value of such a name is unknown.
CREATE OR REPLACE MACRO is_foreign_name(canonical, library) AS
NOT is_constant(canonical) AND len(list_filter(
    regexp_extract_all(canonical, '(?:^|[\[({ ])([A-Za-z_]\w*)\.[A-Za-z_]', 1),
    lambda root: root <> library
)) > 0
