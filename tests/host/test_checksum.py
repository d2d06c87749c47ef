import hashlib

import pytest

from evolve.host.checksum import checksum, matches, parse_line
from tests.corpus import rows

WHOLE_JOURNALS = [
    row
    for row in rows("journals")
    if row["expect"]["integrity"] == "verified" and row["files"]["events.jsonl"]
]


def events_of(row):
    return [parse_line(line) for line in row["files"]["events.jsonl"].encode().splitlines()]


@pytest.mark.parametrize("row", WHOLE_JOURNALS, ids=lambda row: row["name"])
def test_recorded_events_chain(row):
    key, prev = row["key"].encode() if "key" in row else None, ""
    for event in events_of(row):
        assert matches(event, prev, key)
        assert checksum(event, prev, key) == event["checksum"]
        prev = event["checksum"]
    assert prev


def test_another_event_link_or_key_does_not_match():
    event = events_of(WHOLE_JOURNALS[0])[0]
    assert matches({**event, "ts": 99}, "", None)
    assert not matches(event, "0" * 64, None)
    assert not matches(event, "", b"key")
    for change in ({"seq": 1}, {"type": "failed"}, {"data": {}}, {"checksum": None}):
        assert not matches({**event, **change}, "", None)
    assert not matches({}, "", None)


@pytest.mark.parametrize(
    ("written", "stringified"),
    [
        (b"[1.0, -0, 1e21, 1e16, 1e-7, 0.00001]", "[1,0,1e+21,10000000000000000,1e-7,0.00001]"),
        (b"[9007199254740993, 1e999, 1" + b"0" * 5000 + b"]", "[9007199254740992,null,null]"),
        (
            b'{"b":0,"10":0,"9":0,"01":0,"4294967295":0,"":0}',
            '{"9":0,"10":0,"":0,"01":0,"4294967295":0,"b":0}',
        ),
        (b'{"\\uff5e":true,"\\ud83d\\ude00":{}}', '{"\U0001f600":{},"\uff5e":true}'),
        (b'"\\uD800 \\u001f\\u007f\\u2028\\/\\b"', '"\\ud800 \\u001f\x7f\u2028/\\b"'),
        (b'"caf\xe9"', '"caf\ufffd"'),
        (b'{"a":1,"a":2}', '{"a":2}'),
        (b"[" * 600 + b"1.0" + b"]" * 600, "[" * 600 + "1" + "]" * 600),
    ],
    ids=["numbers", "huge", "index keys", "UTF-16 order", "escapes", "not UTF-8", "repeated key", "deep"],
)
def test_data_is_hashed_as_javascript_writes_it(written, stringified):
    expected = hashlib.sha256(f'{{"data":{stringified},"prev":"p","seq":0,"type":"t"}}'.encode()).hexdigest()
    event = parse_line(b'{"seq":0,"type":"t","checksum":"%s","data":%s}' % (expected.encode(), written))
    assert checksum(event, "p", None) == expected
    assert matches(event, "p", None)


@pytest.mark.parametrize(
    "line",
    [b"", b'{"seq":', b"NaN", b"[-Infinity]", b"{} {}", b"\xef\xbb\xbf{}", b'"\t"', b"[" * 100_000],
    ids=len,
)
def test_a_line_that_is_not_json_raises_value_error(line):
    with pytest.raises(ValueError):
        parse_line(line)
