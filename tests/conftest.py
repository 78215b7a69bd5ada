import pytest

pytest.register_assert_rewrite("tests.arena", "tests.harness", "tests.discord_limits")

from tests.harness import Table  # noqa: E402


@pytest.fixture
def t(tmp_path):
    table = Table(tmp_path / "test.db")
    yield table
    table.close()
