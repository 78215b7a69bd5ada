import pytest

from tests.arena import table_for


@pytest.fixture
def t(request):
    yield from table_for(request)
