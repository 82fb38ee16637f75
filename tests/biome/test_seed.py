import pytest

from biome.seed import parse_seed


@pytest.mark.parametrize(
    ("text", "seed"),
    [
        (" +1111\r\n", 1111),
        ("-9223372036854775808", -(2**63)),
        ("text:hello", 99162322),
        ("text:polygenelubricants", -(2**31)),
        ("text:\N{GRINNING FACE}", 31 * 0xD83D + 0xDE00),
        ("text: 42", 42),
    ],
)
def test_seeds_are_read_as_the_game_reads_them(text, seed):
    assert parse_seed(text) == seed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("9223372036854775808", "64 bits"),
        ("9" * 5000, "64 bits"),
        ("4.17E+18", "scientific"),
        ("1,111", "plain whole number"),
        ("seeds.txt", "text:WORDS"),
        ("text:", "no words"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_else_is_refused_with_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        parse_seed(text)
