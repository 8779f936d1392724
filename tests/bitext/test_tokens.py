import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink.bitext import tokenise


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Ada's 3.5... qu’il l'aime|||", "Ada 's 3.5 ... qu' il l' aime | | |"),
        ("«Oui\u00a0!»", "« Oui ! »"),
        ("我们明天去北京。", "我们 明天 去 北京 。"),
        ("私は手紙を読む", "私 は 手紙 を 読む"),
        ("ฉันชอบกินข้าว", "ฉัน ชอบ กิน ข้าว"),
        ("मैं स्कूल जाता हूँ।", "मैं स्कूल जाता हूँ ।"),
    ],
)
def test_tokens(text, tokens):
    assert tokenise(text) == tokens.split(" ")


@given(st.text("aé1.,'| \t\u00a0\u0301我们ก😀", max_size=20))
def test_only_spaces_are_lost(text):
    tokens = tokenise(text)
    assert all(token.split() == [token] for token in tokens)
    assert "".join(tokens) == "".join(text.split())
