from deskhand.settings.whole_files import write_whole


def test_a_link_and_its_permissions_stay_and_no_draft_is_left(tmp_path):
    (real := tmp_path / "real").touch()
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    write_whole(link, b"new", private=False)
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)
    write_whole(link, b"secret")
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"secret", 0o600)
    assert sorted(tmp_path.iterdir()) == [link, real]
