from datetime import datetime

import pytest

from reverie_server.text import dates, sessions

NOW = datetime.fromisoformat("2026-06-17T15:00")  # a Wednesday


def read(text, looks_back=True):
    found = dates.mentions(text, NOW, looks_back=looks_back)
    return [
        " ".join(edge.isoformat().removesuffix("T00:00:00") for edge in (m.period.start, m.period.end))
        for m in found
    ]


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (
            "yesterday|昨天|1 day ago|on Tuesday|周二|on 2026-06-16|June 16th|16 June 2026|6 月 16 号",
            "2026-06-16 2026-06-17",
        ),
        ("the day before yesterday|前天|two days ago|两天前|2 天前", "2026-06-15 2026-06-16"),
        (
            "last Friday|on Friday|on Fri|on the 12th|上周五|Friday last week|Friday, June 12",
            "2026-06-12 2026-06-13",
        ),
        ("last Wednesday|上周三|上个星期三", "2026-06-10 2026-06-11"),
        ("last week|上周", "2026-06-08 2026-06-15"),
        ("last weekend|over the weekend|上周末", "2026-06-13 2026-06-15"),
        ("two weeks ago|2 weeks back|a fortnight ago|半个月前|两周前", "2026-05-31 2026-06-07"),
        ("last month|in May|a month ago|上个月|5月份|May 2026", "2026-05-01 2026-06-01"),
        ("in March|last March|三月|二〇二六年三月|今年3月", "2026-03-01 2026-04-01"),
        ("in December|去年12月", "2025-12-01 2026-01-01"),
        ("mid-March|3月中旬|2026 年 3 月中旬", "2026-03-11 2026-03-22"),
        ("last summer|去年夏天|summer 2025", "2025-06-01 2025-09-01"),
        ("last year|in 2025|去年", "2025-01-01 2026-01-01"),
        ("between March 3 and April 5|from 3 March to 5 April|3月3日到4月5日", "2026-03-03 2026-04-06"),
        ("March 3-5|3月3日至5日", "2026-03-03 2026-03-06"),
        ("from December 28 to January 2", "2025-12-28 2026-01-03"),
        ("between March and May|from March to May", "2026-03-01 2026-06-01"),
        ("since Monday|周一以来", "2026-06-15 2026-06-18"),
        ("the last three days|最近三天", "2026-06-14 2026-06-18"),
        ("this morning|今天上午", "2026-06-17 2026-06-17T12:00:00"),
        ("last night|昨晚", "2026-06-16T17:00:00 2026-06-17T06:00:00"),
        ("on February 29", "2024-02-29 2024-03-01"),
    ],
)
def test_times_are_ranges(phrases, expected):
    for phrase in phrases.split("|"):
        assert read(f"so {phrase}, then?") == [expected], phrase


@pytest.mark.parametrize(
    "text",
    [
        "May I use port 8080?",
        "we sat there, and it may first need 5 may be",
        "this may work",
        "they march 3 miles",
        "ask April or June",
        "in 2000 lines of Spring Boot 2.7",
        "version 2024.10.3 of build-2026-01-02-x",
        "on February 30",
        "runs every Friday",
        "the datetime.today() bug",
        "如今天气变了，一月一次",
        "每周三发布，目前年龄未知，生命周期",
    ],
)
def test_these_are_not_times(text):
    assert read(text) == []


def test_a_statement_may_look_ahead():
    assert read("the audit is on July 2", looks_back=False) == ["2026-07-02 2026-07-03"]


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (
            "that thing from last time|our previous chat|where did we leave off?|上次那个问题|上一个会话",
            (-1, -1),
        ),
        ("the session before last|two sessions ago|our second to last chat|上上次", (-2, -2)),
        ("three conversations ago|三次对话前", (-3, -3)),
        ("our first chat|in session 1?|the first time we talked|第一次聊天", (1, 1)),
        ("sessions 2 through 4|the second to fourth discussions", (2, 4)),
        ("the last two sessions|最近两次对话", (-2, -1)),
        ("when was the last time I flew?|the last session token|our first chat bot|the last time zone", None),
    ],
)
def test_sessions_are_counted_from_either_end(phrases, expected):
    for phrase in phrases.split("|"):
        found = sessions.mention(phrase)
        assert (found and (found.first, found.last)) == expected, phrase
