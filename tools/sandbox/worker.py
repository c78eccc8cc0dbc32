"""The process in which `run_select` runs one query: a job as JSON in, an answer as JSON out."""

import faulthandler
import json
import sys
from typing import Any

import duckdb


def answer(job: dict[str, Any]) -> dict[str, object]:
    settings: dict[str, Any] = {
        "threads": 1,  # so that a query without ORDER BY gives the same rows every time
        "memory_limit": f"{job['megabytes']}MB",
        "temp_directory": "",
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    connection = duckdb.connect(config=settings)
    paths = {name: "'" + path.replace("'", "''") + "'" for name, path in job["paths"].items()}
    for statement in (
        *(
            f"CREATE VIEW {name} AS FROM read_parquet({path}, hive_partitioning = false)"
            for name, path in paths.items()
        ),
        f"SET allowed_paths = [{', '.join(paths.values())}]",
        "SET enable_external_access = false",
        "SET lock_configuration = true",
    ):
        connection.execute(statement).fetchall()
    try:
        columns = [column[0] for column in connection.execute(job["sql"]).description]
        return {"columns": columns, "rows": connection.fetchmany(job["rows"] + 1)}
    except Exception as error:  # whatever the query did, its author needs one line about it
        return {"error": " ".join(str(error).partition("\n\nLINE ")[0].split())[:500]}


def tagged(value: object) -> object:
    kind = type(value).__name__.lower()
    is_revived = kind in ("decimal", "date", "datetime")
    return {"$type": kind, "text": str(value)} if is_revived else str(value)


if __name__ == "__main__":
    job = json.load(sys.stdin)
    faulthandler.dump_traceback_later(job["seconds"] + 5, exit=True)  # should the parent be killed
    sys.stdout.write(json.dumps(answer(job), default=tagged, skipkeys=True))
