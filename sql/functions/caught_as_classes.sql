-- Lists the class names that an `except` clause can use to catch a class defined
-- outside the snapshot: the class itself and, for a built-in exception, its base
-- classes and their aliases.
CREATE OR REPLACE MACRO caught_as_classes(class_name) AS
    [class_name] || list_transform(
        CASE
            WHEN NOT starts_with(class_name, 'builtins.') THEN []
            WHEN regexp_matches(class_name, '\.(Key|Index)Error') THEN ['LookupError']
            WHEN regexp_matches(class_name, '\.(Overflow|ZeroDivision|FloatingPoint)Error')
                THEN ['ArithmeticError']
            WHEN regexp_matches(class_name, '\.(NotImplemented|Recursion)Error')
                THEN ['RuntimeError']
            WHEN regexp_matches(class_name, '\.Unicode\w*Error') THEN ['UnicodeError', 'ValueError']
            WHEN regexp_matches(class_name, '\.(Indentation|Tab)Error')
                THEN ['IndentationError', 'SyntaxError']
            WHEN ends_with(class_name, '.ModuleNotFoundError') THEN ['ImportError']
            WHEN ends_with(class_name, '.UnboundLocalError') THEN ['NameError']
            WHEN regexp_matches(class_name, '\.(Connection\w*|BrokenPipe)Error')
                THEN ['ConnectionError', 'OSError', 'IOError', 'EnvironmentError']
            WHEN regexp_matches(
                class_name,
                '(OS|IO|Environment|File\w+|Directory|Permission|Process\w*|Timeout|Interrupted)'
                    || 'Error'
            ) THEN ['OSError', 'IOError', 'EnvironmentError']
            WHEN ends_with(class_name, 'Warning') THEN ['Warning']
            ELSE []
        END || CASE
            WHEN regexp_matches(
                class_name, '(Error|\.Exception|Warning|Iteration|\.ExceptionGroup)$'
            )
                THEN ['Exception', 'BaseException']
            WHEN regexp_matches(class_name, '^builtins\.\w+(Exit|Interrupt|Group)$')
                THEN ['BaseException']
            ELSE []
        END,
        lambda name: 'builtins.' || name
    )
