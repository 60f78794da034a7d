-- The warehouse's tables and views, each with an example query.
-- grain: table or view.
WITH relations AS (
    SELECT table_name AS name, comment, 1 AS kind FROM duckdb_tables()
    WHERE database_name = current_database() AND schema_name = 'main'
        AND NOT starts_with(coalesce(comment, ''), 'Internal')
    UNION ALL
    SELECT view_name, comment, 2 FROM duckdb_views()
    WHERE database_name = current_database() AND starts_with(view_name, 'bi_')
)

SELECT name, comment AS description, 'SELECT * FROM ' || name || ' LIMIT 100' AS example
FROM relations
ORDER BY kind, name
