import gzip
import io
import threading

import py7zr
import pytest
from sources.source_files import answer, collect, posts, question

from snipbench.errors import InputError

POSTS = posts(question(1, OwnerUserId=9, Body="q" * 400_000), answer(2, 1, OwnerUserId=8))
USERS = '<users><row Id="-1" DisplayName="bot"/><row Id="9" DisplayName="nine"/></users>'


def packed(files, **options):
    content = io.BytesIO()
    with py7zr.SevenZipFile(content, "w", **options) as archive:
        for name, text in files.items():
            archive.writestr(text, name)
    return content.getvalue()


WHOLE = packed({"Badges.xml": "<badges/>", "Posts.xml": POSTS, "Users.xml": USERS, "license.txt": "text"})


@pytest.mark.parametrize(
    "files",
    [
        {"ru.stackoverflow.com/Posts.xml": POSTS, "ru.stackoverflow.com/Users.xml": USERS},
        {"ru.stackoverflow.com/p": gzip.compress(POSTS.encode("utf-16")), "ru.stackoverflow.com/u": USERS},
        {"ru.stackoverflow.com.7z": WHOLE},
        {
            "ru.stackoverflow.com-Posts.7z": packed({"Posts.xml": POSTS}),
            "ru.stackoverflow.com-Users.7z": packed({"Users.xml": USERS}),
            "es.stackoverflow.com-Users.7z": packed({"Users.xml": USERS.replace("nine", "nueve")}),
        },
        {"ru.stackoverflow.com-Posts/Posts.xml": POSTS, "ru.stackoverflow.com-Users/Users.xml": USERS},
    ],
)
def test_a_dump_in_any_packing_gives_its_authors(tmp_path, files):
    before = threading.active_count()
    [thread] = collect(tmp_path, files)
    assert (thread.id, thread.origin.question.author, thread.answers[0].author) == ("so-ru-1", "nine", None)
    assert len(thread.question.body) == 400_000
    assert threading.active_count() == before


def test_users_beside_two_sites_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"u: is beside the posts of ja\.stackoverflow and stackoverflow"):
        collect(tmp_path, {"a": POSTS, "b": posts(question(1), root='Language="ja"'), "u": USERS})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(POSTS.encode())[:-20], r"p, byte \d+: this gzip file is cut short"),
        (WHOLE[:-20], r"p, its index, .*byte \d+: this 7z file is cut short"),
        (WHOLE[:90] + bytes(20) + WHOLE[110:], r"p, byte \d+ of Posts.xml: .*damaged"),
        (packed({"Posts.xml": POSTS[:-30]}), "p/Posts.xml, line 4"),
    ],
    ids=range(4),
)
def test_a_broken_archive_is_an_error(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        collect(tmp_path, {"p": content})
