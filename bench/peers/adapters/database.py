"""The PostgreSQL server that a peer is given, if any."""

import os

import psycopg

DATABASE_URL = os.environ.get("DATABASE_URL")


def vacuum() -> None:
    """Autovacuum would do this within a minute. Until then the planner may pass over the indexes."""
    if DATABASE_URL:
        with psycopg.connect(DATABASE_URL, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")
