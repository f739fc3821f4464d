import pytest

from deskhand.net.pinning import classified, looks_private

PRIVATE = ["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.7.7", "100.64.0.1", "224.0.0.1"]
PRIVATE += ["::1", "::", "fe80::1", "fd00::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::7f00:1", "2002:c0a8:101::1"]


@pytest.mark.parametrize("ip", PRIVATE)
def test_an_address_off_the_internet_is_private_however_it_is_wrapped(ip):
    assert classified(ip).private
    assert looks_private(ip)


@pytest.mark.parametrize("ip", ["93.184.215.14", "2606:2800:21f::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"])
def test_an_address_on_the_internet_is_public(ip):
    assert not classified(ip).private


def test_a_vpns_stand_in_is_public_only_as_the_answer_for_a_name():
    assert not classified("198.18.0.5").private
    assert looks_private("198.18.0.5")


def test_a_local_name_is_private_without_a_lookup():
    assert all(map(looks_private, ["localhost", "LOCALHOST.", "wiki", "a.localhost", "printer.local", "2130706433"]))
    assert not looks_private("localhost.example")
