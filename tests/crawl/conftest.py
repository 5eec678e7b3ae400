import pytest

from tests.crawl.rig import Rig


@pytest.fixture
def rig(database_url, redis_url):
    with Rig(database_url, redis_url) as rig:
        yield rig


@pytest.fixture(scope="module")
def shared_rig(make_database, servers):
    """Starting a crawl costs more than running a small one, so a module's tests share one over many shops."""
    with Rig(make_database(), f"{servers.redis_url()}?db=2") as rig:
        yield rig
