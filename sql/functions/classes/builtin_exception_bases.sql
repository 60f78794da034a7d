-- The names under which an `except` clause catches a built-in exception. NULL for any other class.
-- Generated from typeshed by scripts/stdlib_members.py. Do not edit.
CREATE OR REPLACE MACRO builtin_exception_bases(class_name) AS
regexp_extract_all(CASE
    WHEN class_name IN (
        'builtins.ArithmeticError', 'builtins.AssertionError', 'builtins.AttributeError',
        'builtins.BufferError', 'builtins.EOFError', 'builtins.ImportError', 'builtins.LookupError',
        'builtins.MemoryError', 'builtins.NameError', 'builtins.ReferenceError',
        'builtins.RuntimeError', 'builtins.StopAsyncIteration', 'builtins.StopIteration',
        'builtins.SyntaxError', 'builtins.SystemError', 'builtins.TypeError', 'builtins.ValueError',
        'builtins.Warning'
    ) THEN
        'BaseException Exception'
    WHEN class_name IN (
        'builtins.BaseExceptionGroup', 'builtins.Exception', 'builtins.GeneratorExit',
        'builtins.KeyboardInterrupt', 'builtins.SystemExit'
    ) THEN
        'BaseException'
    WHEN class_name IN (
        'builtins.BlockingIOError', 'builtins.ChildProcessError', 'builtins.ConnectionError',
        'builtins.FileExistsError', 'builtins.FileNotFoundError', 'builtins.InterruptedError',
        'builtins.IsADirectoryError', 'builtins.NotADirectoryError', 'builtins.PermissionError',
        'builtins.ProcessLookupError', 'builtins.TimeoutError'
    ) THEN
        'BaseException EnvironmentError Exception IOError OSError WindowsError'
    WHEN class_name IN (
        'builtins.BrokenPipeError', 'builtins.ConnectionAbortedError',
        'builtins.ConnectionRefusedError', 'builtins.ConnectionResetError'
    ) THEN
        'BaseException ConnectionError EnvironmentError Exception IOError OSError WindowsError'
    WHEN class_name IN (
        'builtins.BytesWarning', 'builtins.DeprecationWarning', 'builtins.EncodingWarning',
        'builtins.FutureWarning', 'builtins.ImportWarning', 'builtins.PendingDeprecationWarning',
        'builtins.ResourceWarning', 'builtins.RuntimeWarning', 'builtins.SyntaxWarning',
        'builtins.UnicodeWarning', 'builtins.UserWarning'
    ) THEN
        'BaseException Exception Warning'
    WHEN class_name IN (
        'builtins.EnvironmentError'
    ) THEN
        'BaseException Exception IOError OSError WindowsError'
    WHEN class_name IN (
        'builtins.ExceptionGroup'
    ) THEN
        'BaseException BaseExceptionGroup Exception'
    WHEN class_name IN (
        'builtins.FloatingPointError', 'builtins.OverflowError', 'builtins.ZeroDivisionError'
    ) THEN
        'ArithmeticError BaseException Exception'
    WHEN class_name IN (
        'builtins.IOError'
    ) THEN
        'BaseException EnvironmentError Exception OSError WindowsError'
    WHEN class_name IN (
        'builtins.ImportCycleError', 'builtins.ModuleNotFoundError'
    ) THEN
        'BaseException Exception ImportError'
    WHEN class_name IN (
        'builtins.IndentationError'
    ) THEN
        'BaseException Exception SyntaxError'
    WHEN class_name IN (
        'builtins.IndexError', 'builtins.KeyError'
    ) THEN
        'BaseException Exception LookupError'
    WHEN class_name IN (
        'builtins.NotImplementedError', 'builtins.PythonFinalizationError',
        'builtins.RecursionError'
    ) THEN
        'BaseException Exception RuntimeError'
    WHEN class_name IN (
        'builtins.OSError'
    ) THEN
        'BaseException EnvironmentError Exception IOError WindowsError'
    WHEN class_name IN (
        'builtins.TabError'
    ) THEN
        'BaseException Exception IndentationError SyntaxError'
    WHEN class_name IN (
        'builtins.UnboundLocalError'
    ) THEN
        'BaseException Exception NameError'
    WHEN class_name IN (
        'builtins.UnicodeDecodeError', 'builtins.UnicodeEncodeError',
        'builtins.UnicodeTranslateError'
    ) THEN
        'BaseException Exception UnicodeError ValueError'
    WHEN class_name IN (
        'builtins.UnicodeError'
    ) THEN
        'BaseException Exception ValueError'
    WHEN class_name IN (
        'builtins.WindowsError'
    ) THEN
        'BaseException EnvironmentError Exception IOError OSError'
END, '\w+')
