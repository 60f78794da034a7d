-- A function changed between `def` and `async def`. If it became async, a plain call no longer runs
-- it. If it is no longer async, `await` fails.
-- rule: async_changed
SELECT
    pair, public_name, 'breaking' AS severity,
    CASE WHEN was.is_async THEN 'async def' ELSE 'def' END AS old,
    CASE WHEN now.is_async THEN 'async def' ELSE 'def' END AS new,
    'call' AS affects,
    CASE
        WHEN regexp_matches(
            CASE WHEN was.is_async THEN now.return_type ELSE was.return_type END,
            'Awaitable|Coroutine|Future|Task|Deferred|Async[A-Z]'
        ) THEN 'the non-async version returns an awaitable'
    END AS doubt
FROM diff_definitions
WHERE was.is_async <> now.is_async
