import pytest

from livekt_core.store import Store


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def class_id(store):
    return store.create_class("8B").id
