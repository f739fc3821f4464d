import pytest

from deskhand.core.urls import urls_in


@pytest.mark.parametrize(
    ("words", "url"),
    [
        ("See https://example.com.", "https://example.com/"),
        ("See (https://example.com/)", "https://example.com"),
        ("Compare example.com/prices, please", "https://example.com/prices"),
        ("看看www.example.co.uk的价格", "https://www.example.co.uk/"),
        ("Try localhost:8000/admin", "http://localhost:8000/admin"),
    ],
)
def test_an_address_counts_as_people_type_it(words, url):
    assert url in urls_in(words)


@pytest.mark.parametrize("words", ["jo@example.com", "notes.md", "example.com.txt", "docs/example.com", "a.comb"])
def test_a_file_or_a_mailbox_is_no_address(words):
    assert urls_in(words) == set()
