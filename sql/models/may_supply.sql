-- Whether a base class from outside a snapshot may have a member of this name. Only the commonest
-- bases of the standard library are known; any other may have anything.
CREATE OR REPLACE MACRO may_supply(outside_class, member) AS
    CASE
        WHEN regexp_full_match(
            outside_class, 'builtins\.object|abc\.ABC|typing(_extensions)?\.(Generic|Protocol|TypedDict)'
        ) THEN false
        -- typing.Any is how the readers name a base that they cannot follow.
        WHEN regexp_full_match(outside_class, 'typing\.(Any|\w*IO)') THEN true
        WHEN regexp_full_match(outside_class, 'builtins\.\w*(Error|Exception|Warning)')
            THEN member IN ('args', 'add_note', 'errno', 'filename', 'strerror', 'with_traceback')
        WHEN regexp_full_match(outside_class, 'enum\.\w+|builtins\.(str|int)') AND member = upper(member)
            THEN false
        WHEN starts_with(outside_class, 'enum.') THEN member IN ('name', 'value') OR member[1] = '_'
        WHEN regexp_full_match(
            outside_class, 'builtins\.(dict|list|tuple)|typing\.\w+|collections\.(abc\.\w+|OrderedDict)'
        ) THEN member[1] = '_' OR member IN (
            'add', 'append', 'clear', 'close', 'copy', 'count', 'discard', 'extend', 'fromkeys',
            'get', 'index', 'insert', 'isdisjoint', 'items', 'keys', 'move_to_end', 'pop',
            'popitem', 'remove', 'reverse', 'setdefault', 'sort', 'update', 'values'
        )
        ELSE true
    END
