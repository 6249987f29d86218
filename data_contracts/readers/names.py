"""What the usual column names mean. They match in any letter case and with any separators."""

import re
import unicodedata
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SOURCE = _words(
    "source src from sender origin orig originator payer payor debtor debit remitter caller "
    "calling follower citing parent start head u"
)
TARGET = _words(
    "target dst dest destination tgt trg to receiver recipient payee creditor credit beneficiary "
    "bene resp callee called followee followed cited child end tail v"
)
# Things that act, and things that are acted on and so never share the actors' ids.
ACTORS = _words("user customer client account card cardholder buyer reviewer member author")
OBJECTS = _words("item product movie book song article page post video device asin sku")
COUNTERPARTS = OBJECTS | _words("merchant seller vendor supplier store shop counterparty friend")

ID = _words("id ids uuid guid uid key iban pk")
# These identify something if their values are mostly distinct, and may describe it if not.
MAY_IDENTIFY = ACTORS | _words(
    "node vertex entity acct name username number no nr num ref reference email phone address "
    "addr ip host wallet hash url serial ssn passport msisdn"
)
CODE = _words("code zip zipcode postcode postal plz mcc sic naics port type category")

# The likeliest first.
_MONEY = ("amount", "amt", "weight", "value", "sum", "total", "price")
AMOUNT = (*_MONEY, "bytes", "volume", "duration", "quantity", "qty", "count")
RATING = _words("rating rate stars score sign vote")
TIME = ("timestamp", "datetime", "time", "date", "ts", "epoch", "step", "when", "day", "t")
NOT_MONEY = _words("bytes duration count packets seconds sec minutes")
DATE = _words("timestamp datetime date ts epoch opened created updated joined since dob at on")

LABEL = _words(
    "label labels labelled labeled fraud frauds isfraud fraudulent fraudster anomaly anomalies "
    "anomalous outlier outliers truth groundtruth gnd suspicious laundering illicit malicious "
    "planted verdict"
)
# These name a label if the column has two values, or a few words, and may name a measure if not.
INNOCENT = _words("normal benign legit legitimate licit genuine honest")
MAY_LABEL = INNOCENT | _words(
    "y class target outcome gt true bad abnormal flagged sar spam spammer scam bot fake mule sybil "
    "phishing banned blacklisted chargeback abuse attack criminal"
)
OUTCOME = _words("y class target outcome")  # alone, these may number many classes
ANOMALOUS_CELLS = _words("fraud fraudulent anomaly anomalous outlier suspicious illicit malicious")

_NOUNS = (ACTORS | COUNTERPARTS) - {"counterparty"} | _words(
    "sender receiver recipient payer payee debtor creditor caller callee follower destination"
)
_KNOWN = SOURCE | TARGET | COUNTERPARTS | ID | MAY_IDENTIFY | LABEL | {*AMOUNT, *TIME}
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+")
_ROW_NUMBERS = re.compile(r"|unnamed\d+|index|idx|row|rownumber|rownum|indexlevel\d+|level\d+")


@lru_cache(maxsize=2**18)
def words_in(name: str) -> tuple[str, ...]:
    """`FromNodeId`, `from_node_id` and `FROMNODEID` all give from, node and id."""
    found = _WORD.findall(unicodedata.normalize("NFKC", name))
    return tuple(part for word in found for part in _parts(word.casefold()) or (word.casefold(),))


def _parts(word: str) -> tuple[str, ...]:
    """The known words that make up this one, or none if there are no such."""
    if word in _KNOWN:
        return (word,)
    for cut in range(2, min(len(word) - 1, 16)):
        if word[:cut] in _KNOWN and (rest := _parts(word[cut:][:40])):
            return (word[:cut], *rest)
    return ()


def key_of(name: str) -> str:
    return "".join(words_in(name))


def natural_order(name: str) -> list[str]:
    """A sort key that ignores spelling and puts f2 before f10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", key_of(name))]


def mentions(name: str, vocabulary: frozenset[str] | tuple[str, ...]) -> bool:
    return any(word in vocabulary for word in words_in(name))


def ends_in(name: str, vocabulary: frozenset[str]) -> bool:
    return any(word in vocabulary for word in words_in(name)[-1:])


def is_known(name: str) -> bool:
    """Whether this is made of usual words alone, as a column's name is and a cell seldom."""
    return bool(words_in(name)) and all(word in _KNOWN for word in words_in(name))


def is_row_number(name: str) -> bool:
    return _ROW_NUMBERS.fullmatch(key_of(name)) is not None


def noun_in(name: str, other: str, default: str) -> str:
    """What to call the nodes in one of two columns: sender for SENDER_ID, but not from for FROM."""
    own = [word for word in words_in(name) if word not in words_in(other)]
    return next((word for word in own if word in _NOUNS), default)
