"""From what the user names to committed snapshots: planning, jobs and their receipts."""
