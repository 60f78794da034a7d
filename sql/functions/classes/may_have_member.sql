-- Whether a base class defined outside the snapshot may have a member with this name. Only the
-- common base classes of the standard library are known. Any other class may have any member.
CREATE OR REPLACE MACRO may_have_member(external_class, member) AS
    CASE
        WHEN regexp_full_match(
            external_class,
            'builtins\.object|abc\.ABC|typing(_extensions)?\.(Generic|Protocol|TypedDict)'
        ) THEN false
        -- The readers record a base class that they cannot resolve as typing.Any.
        WHEN regexp_full_match(external_class, 'typing\.(Any|\w*IO)') THEN true
        -- Typeshed leaves out many special methods, but an exception has few beyond object's.
        WHEN member[1] = '_'
            THEN NOT regexp_full_match(external_class, 'builtins\.\w*(Error|Exception|Warning)')
        ELSE coalesce(list_contains(stdlib_members(external_class), member), true)
    END
