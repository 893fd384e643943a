import duckdb
import pytest

from tests import databases


@pytest.fixture(scope="session")
def embedded():
    """DuckDB and SQLite, each with the default SQL and with its own dialect."""
    with duckdb.connect() as connection:
        yield {
            "duckdb": databases.DuckDB("duckdb", connection),
            "sqlite": databases.SQLite("sqlite"),
            "default on duckdb": databases.DuckDB(None, connection),
            "default on sqlite": databases.SQLite(None),
        }


@pytest.fixture(scope="session")
def postgres():
    with databases.postgres() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb():
    with databases.mariadb() as server:
        yield server


@pytest.fixture(scope="session")
def spark_sql(spark, tmp_path_factory):
    return databases.Spark(spark, tmp_path_factory.mktemp("spark"))


SERVERS = [
    pytest.param(name, marks=pytest.mark.servers) for name in ("postgres", "mariadb", "spark_sql")
]


@pytest.fixture(params=SERVERS)
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["duckdb", "sqlite", "default on duckdb", "default on sqlite", *SERVERS])
def database(request, embedded):
    return embedded.get(request.param) or request.getfixturevalue(request.param)
