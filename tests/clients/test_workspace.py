import os

import pytest

from reverie_base.workspace import find_workspace, normalise_remote


def path_key(folder):
    return f"path:{os.path.normcase(folder.resolve())}"


@pytest.fixture
def shop(tmp_path, new_repository):
    return new_repository(tmp_path / "商店 shop")


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:Acme/Shop.git",
        "example.com:acme/shop",
        "ssh://git@example.com:2222/acme/shop.git",
        "git+ssh://git@example.com/acme/shop.git",
        "https://Example.com/acme/shop/",
        "https://ana:s3cret@example.com/acme/shop.git",
        "https://ana:s3/c@ret@example.com/acme/shop.git",
        "https://example.com/acme/shop.git?token=s3cret",
    ],
)
def test_spellings_of_a_remote_agree_and_hold_no_credentials(url):
    assert normalise_remote(url) == "example.com/acme/shop"


@pytest.mark.parametrize(
    "url", ["", "/srv/shop.git", "../shop", "file:///srv/shop", r"C:\code\shop", "C:/shop"]
)
def test_a_local_path_is_no_remote(url):
    assert normalise_remote(url) is None


def test_a_repository_is_known_by_commit_remote_and_path(shop, git):
    git(shop, "remote", "add", "fork", "git@example.com:ana/shop.git")
    git(shop, "remote", "add", "origin", "git@example.com:acme/shop.git")
    root = git(shop, "rev-list", "--max-parents=0", "HEAD")
    assert find_workspace(shop) == (
        "商店 shop",
        [f"commit:{root}", "remote:example.com/acme/shop", path_key(shop)],
    )


def test_subfolders_and_worktrees_are_the_same_workspace(shop, git, tmp_path):
    (shop / "src").mkdir()
    git(shop, "worktree", "add", tmp_path / "pages")
    git(tmp_path / "pages", "checkout", "--orphan", "site")
    git(tmp_path / "pages", "commit", "--allow-empty", "-m", "Publish")
    assert find_workspace(shop / "src") == find_workspace(tmp_path / "pages") == find_workspace(shop)


def test_a_shallow_clone_claims_no_root_commit(shop, git, tmp_path):
    git(tmp_path, "clone", "--depth=1", shop.as_uri(), "shallow")
    assert find_workspace(tmp_path / "shallow").keys == [path_key(tmp_path / "shallow")]


def test_a_plain_folder_and_an_empty_repository_are_known_by_path(tmp_path, git):
    assert find_workspace(tmp_path) == (tmp_path.name, [path_key(tmp_path)])
    git(tmp_path, "init")
    assert find_workspace(tmp_path) == (tmp_path.name, [path_key(tmp_path)])


def test_without_git_it_is_the_folder(shop, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert find_workspace(shop).keys == [path_key(shop)]


def test_a_git_hook_s_variables_do_not_redirect_it(shop, new_repository, tmp_path, monkeypatch):
    other = new_repository(tmp_path / "other")
    expected = find_workspace(shop)
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    assert find_workspace(shop) == expected


def test_a_long_history_is_walked_in_stretches_and_only_once(shop, git, tmp_path):
    commit = "commit refs/heads/main\ncommitter Ana <ana@example.com> 1700000000 +0000\ndata 0\n"
    git(shop, "fast-import", stdin=(commit + "from refs/heads/main^0\n" + commit * 12_000).encode())
    root = git(shop, "rev-list", "--max-parents=0", "HEAD")
    assert find_workspace(shop).keys == [path_key(shop)]
    assert find_workspace(shop).keys == [f"commit:{root}", path_key(shop)]
    moved = shop.rename(tmp_path / "moved")
    assert find_workspace(moved).keys == [f"commit:{root}", path_key(moved)]


def test_copies_share_a_project_and_a_namesake_does_not(client, shop, git, new_repository, tmp_path):
    def project_of(folder):
        return client.remember("The linter is ruff.", workspace=folder).memory.project_id

    original = project_of(shop)
    git(tmp_path, "clone", shop, "teammate")
    assert project_of(tmp_path / "teammate") == original
    assert project_of(new_repository(tmp_path / "elsewhere" / shop.name)) != original
    assert project_of(shop.rename(tmp_path / "moved")) == original
