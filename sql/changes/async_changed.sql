-- A function became `async`, so a plain call no longer runs it; or ceased to be, so `await` fails.
-- rule: async_changed
CREATE OR REPLACE MACRO async_changed(old_id, new_id) AS TABLE
SELECT
    public_name, 'breaking' AS severity,
    CASE WHEN was.is_async THEN 'async def' ELSE 'def' END AS old,
    CASE WHEN now.is_async THEN 'async def' ELSE 'def' END AS new,
    'calling' AS affects,
    CASE
        WHEN regexp_matches(
            CASE WHEN was.is_async THEN now.return_type ELSE was.return_type END,
            'Awaitable|Coroutine|Future|Task|Deferred|Async[A-Z]'
        ) THEN 'the plain def returns something to await'
    END AS doubt
FROM diff_definitions(old_id, new_id)
WHERE was.is_async <> now.is_async
