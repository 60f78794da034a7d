-- Lists the class names that an `except` clause can use to catch a class defined
-- outside the snapshot: the class itself and, for a built-in exception, its base
-- classes and their aliases. Any other class that is named like an error is taken for one.
CREATE OR REPLACE MACRO caught_as_classes(class_name) AS
    [class_name] || list_transform(
        coalesce(builtin_exception_bases(class_name), CASE
            WHEN regexp_matches(class_name, '(Error|\.Exception|Warning|Iteration)$')
                THEN ['Exception', 'BaseException']
            ELSE []
        END),
        lambda name: 'builtins.' || name
    )
