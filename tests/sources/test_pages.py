import csv
import gzip
from pathlib import Path

import pytest
from sources.source_files import collect

from snipbench.errors import InputError
from snipbench.records.posts import Post

FORMATS = Path(__file__).parents[3] / "shared/data/formats"


def signed(name, day):
    when = f'<div class="user-action-time"><span title="{day} 10:00:00Z"></span></div>'
    return f'<div class="post-signature">{when}<div class="user-details">{name}</div></div>'


def page(number=2, body="post-text", answers=1):
    return f"""<!DOCTYPE html><html><link rel="canonical" href="https://es.stackoverflow.com/questions/1/x">
    <div id="question-header"><h1><a>Sort &amp; año</a> [cerrada]</h1></div>
    <div id="question" data-questionid="1"><div class="{body}"><aside class="s-notice">closed</aside>q</div>
    <a class="post-tag">python</a>{signed("user77", "2010-01-02")}</div>
    <h2 data-answercount="{answers}"></h2><a class="post-tag">sidebar</a>
    <div class="answer accepted-answer" data-answerid="{number}">
    <b class="js-vote-count" data-value="1200">1k</b>
    <div class="{body}"><pre><code><span class="hljs-keyword">if</span> a &lt; b:\n    c</code></pre></div>
    {signed('<a href="/users/8/e">editor</a>', "2021-01-01")}
    {signed('<a href="/users/9/w">writer</a>', "2015-06-07")}
    </div></html>"""


@pytest.mark.parametrize("saved", [page(), page(body="s-prose").replace("\n", "\r\n").encode("utf-16")])
def test_a_page_gives_its_posts_and_authors(tmp_path, saved):
    [thread] = collect(tmp_path, {"p.html": saved, "p_files/script.js": "var x"})
    assert (thread.id, thread.title, thread.tags) == ("so-es-1", "Sort & año", ["python"])
    assert thread.question == Post(id=1, body="q", author="user77", date="2010-01-02")
    assert thread.origin.question.license == "CC BY-SA 2.5"
    code = "<pre><code>if a &lt; b:\n    c</code></pre>"
    facts = {"score": 1200, "accepted": True, "author": "writer", "author_id": 9, "date": "2015-06-07"}
    assert thread.answers == [Post(id=2, body=code, **facts)]


def test_the_pages_of_one_question_are_joined(tmp_path, capsys):
    [thread] = collect(tmp_path, {"1": page(2, answers=2), "2": gzip.compress(page(3, answers=2).encode())})
    assert [post.id for post in thread.answers] == [2, 3]
    assert "shows 1 of 2 answers" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (page()[:-20], "line 11: the page is cut short"),
        ("<html><title>Just a moment</title></html>", "no question.*Just a moment"),
        (page().replace(">q<", ">" + "<b>" * 50_000 + "<"), "nested past the limit"),
    ],
    ids=range(3),
)
def test_a_broken_page_is_an_error(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        collect(tmp_path, {"p": content})


@pytest.mark.skipif(not FORMATS.is_dir(), reason="the shared real pages are absent")
def test_real_pages_give_the_counted_answers(tmp_path):
    (tmp_path / "pages").symlink_to(FORMATS / "pages")
    counted = csv.DictReader((FORMATS / "pages.tsv").read_text().splitlines(), delimiter="\t")
    assert {
        row.origin.question.link: (len(row.answers), sum("<pre" in post.body for post in row.answers))
        for row in collect(tmp_path, {})
    } == {
        f"https://{row['site']}/q/{row['question_id']}": (int(row["answers"]), int(row["answers_with_code"]))
        for row in counted
    }
