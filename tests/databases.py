"""Databases that run exported SQL. Each server is started on loopback in a scratch folder."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

import duckdb
import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
import pymysql

from tests.support import lacking

HOST = "127.0.0.1"
# Added to each table, because a query promises no order of rows.
ROW = "row_number"


def _numbered(table):
    return table.add_column(0, ROW, pa.array(range(len(table))))


def _last_column(rows):
    return [row[-1] for row in sorted(rows, key=lambda row: row[0])]


def _cells(table, *, arrays):
    """Rows for a driver. What the database has no type for is stored as JSON."""

    def stored(cell):
        is_array = arrays and isinstance(cell, list) and not isinstance(cell[0], dict)
        if isinstance(cell, date):
            return cell.isoformat()
        return json.dumps(cell) if isinstance(cell, list | dict) and not is_array else cell

    columns = [map(stored, column.to_pylist()) for column in table.columns]
    return list(zip(*columns, strict=True))


def _create(table, types, quote):
    names = [quote + name.replace(quote, 2 * quote) + quote for name in table.column_names]
    kinds = [types.get(str(kind).replace("element", "item"), "TEXT") for kind in table.schema.types]
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(names, kinds, strict=True))
    return f"CREATE TABLE predictions ({columns})"


_TYPES = {
    "int64": "BIGINT",
    "bool": "BOOLEAN",
    "double": "DOUBLE PRECISION",
    "float": "FLOAT4",
    "date32[day]": "DATE",
}


class DuckDB:
    error = duckdb.Error

    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection

    def run(self, query, table):
        self.connection.register("predictions", _numbered(table))
        return _last_column(self.connection.execute(query).fetchall())


class SQLite:
    error = sqlite3.Error

    def __init__(self, dialect):
        self.dialect = dialect

    def run(self, query, table):
        table = _numbered(table)
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.execute(_create(table, _TYPES, '"'))
            insert = f"INSERT INTO predictions VALUES ({', '.join('?' * table.num_columns)})"
            connection.executemany(insert, _cells(table, arrays=False))
            return _last_column(connection.execute(query))


class Server:
    def __init__(self, dialect, connection, error, types, quote):
        self.dialect, self.connection, self.error = dialect, connection, error
        self.types, self.quote = types, quote

    def run(self, query, table):
        table, is_postgres = _numbered(table), self.dialect == "postgres"
        rows = _cells(table, arrays=is_postgres)
        if not is_postgres:
            # MariaDB has no NaN.
            rows = [[cell if cell == cell else None for cell in row] for row in rows]
        with self.connection.cursor() as cursor:
            cursor.execute("DROP TABLE IF EXISTS predictions")
            cursor.execute(_create(table, self.types, self.quote))
            places = ", ".join(["%s"] * table.num_columns)
            cursor.executemany(f"INSERT INTO predictions VALUES ({places})", rows)
            cursor.execute(query)
            return _last_column(cursor.fetchall())


class Spark:
    dialect = "spark"

    def __init__(self, session, folder):
        from pyspark.errors import PySparkException

        self.session, self.folder, self.error = session, folder, PySparkException

    def run(self, query, table):
        path = Path(tempfile.mkdtemp(dir=self.folder)) / "rows.parquet"
        pq.write_table(_numbered(table), path)
        self.session.read.parquet(str(path)).createOrReplaceTempView("predictions")
        return _last_column(self.session.sql(query).collect())


def _server_program(name, package):
    """Debian keeps servers off the usual path."""
    folders = [
        os.environ["PATH"],
        "/usr/sbin",
        *map(str, Path("/usr/lib").glob("postgresql/*/bin")),
    ]
    return shutil.which(name, path=os.pathsep.join(folders)) or lacking(name, f"install {package}")


@contextmanager
def _serving(account, commands, connect, refused):
    """Prepares a folder, starts the server in it, and gives a connection."""
    # Neither server runs as root, and another account cannot enter pytest's own folders.
    user = account if os.geteuid() == 0 else None
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        if user:
            shutil.chown(folder, user)
        prepare, serve = commands(folder, port)
        quiet = {"user": user, "cwd": folder, "stdout": log, "stderr": log}
        subprocess.run(prepare, check=True, **quiet)
        with subprocess.Popen(serve, **quiet) as server:
            try:
                deadline = time.monotonic() + 60
                while True:
                    try:
                        connection = connect(port)
                        break
                    except refused:
                        if server.poll() is not None or time.monotonic() > deadline:
                            log.seek(0)
                            raise RuntimeError(log.read().decode()) from None
                        time.sleep(0.1)
                with closing(connection):
                    yield connection
            finally:
                server.terminate()


@contextmanager
def postgres():
    initdb, server = (_server_program(name, "postgresql") for name in ("initdb", "postgres"))
    password = os.urandom(12).hex()

    def commands(folder, port):
        Path(folder, "password").write_text(password)
        prepare = [initdb, "-D", "data", "-U", "tests", "-E", "UTF8", "--locale=C.UTF-8", "-N"]
        return (
            [*prepare, "-A", "scram-sha-256", "--pwfile=password"],
            [server, "-D", "data", "-F", "-h", HOST, "-p", str(port), "-k", ""],
        )

    def connect(port):
        login = {"user": "tests", "password": password, "dbname": "postgres"}
        return psycopg.connect(host=HOST, port=port, autocommit=True, **login)

    arrays = {"list<item: double>": "FLOAT8[]", "list<item: float>": "FLOAT4[]"}
    types = _TYPES | arrays | {"list<item: string>": "TEXT[]"}
    with _serving("postgres", commands, connect, psycopg.OperationalError) as connection:
        yield Server("postgres", connection, psycopg.Error, types, '"')


@contextmanager
def mariadb():
    install, server = (
        _server_program(name, "mariadb-server") for name in ("mariadb-install-db", "mariadbd")
    )
    password = os.urandom(12).hex()

    def commands(folder, port):
        # This collation ignores case and accents, as most installations' does.
        Path(folder, "start.sql").write_text(
            "CREATE DATABASE tests COLLATE utf8mb4_general_ci;\n"
            f"GRANT ALL ON tests.* TO tests@'{HOST}' IDENTIFIED BY '{password}';\n"
        )
        shared = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"]
        address = [f"--bind-address={HOST}", f"--port={port}", f"--socket={folder}/socket"]
        start = ["--skip-name-resolve", f"--init-file={folder}/start.sql"]
        return [install, *shared, "--skip-test-db"], [server, *shared, *address, *start]

    def connect(port):
        login = {"user": "tests", "password": password, "database": "tests"}
        return pymysql.connect(host=HOST, port=port, autocommit=True, **login)

    with _serving("mysql", commands, connect, pymysql.OperationalError) as connection:
        yield Server("mysql", connection, pymysql.Error, _TYPES, "`")
