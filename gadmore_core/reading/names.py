"""The one table of what column names mean.

A name is split into words, which match in any letter case and with or without accents. Beside
English, the table has the usual words of European banks and the abbreviations of ISO 20022.
Where the order of the words matters, the likeliest comes first.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache


def vocabulary(text: str) -> frozenset[str]:
    """The set of the words in `text`."""
    return frozenset(text.split())


def _in_order(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# The ends of an edge. SENDER says who acted, while SOURCE may only mean "the first column".
SENDER = vocabulary(
    "from sender origin orig originator payer payor debtor dbtr debit remitter caller calling "
    "absender auftraggeber zahler zahlungspflichtiger emetteur expediteur debiteur ordenante "
    "emisor remitente pagador remetente mittente ordinante afzender zahlungspflichtige avsandare "
    "afsender nadawca отправитель плательщик 付款方 付款人"
)
SOURCE = SENDER | vocabulary("source src follower citing parent start head u")
TARGET = vocabulary(
    "target dst dest destination tgt trg to receiver recipient payee creditor cdtr credit "
    "beneficiary bene resp callee called followee followed cited child end tail v empfanger "
    "empfaenger zahlungsempfanger begunstigter beneficiaire destinataire crediteur beneficiario "
    "destinatario receptor ontvanger mottagare modtager odbiorca получатель 收款方 收款人"
)
# A statement lists an account and the other party, whichever way the money went.
ACCOUNT = vocabulary(
    "account acct holder subscriber konto kontonummer auftragskonto compte cuenta conta conto "
    "rekening"
)
OTHER_PARTY = vocabulary(
    "counterparty counter cpty ctrpty contra other partner gegenkonto gegenpartei contrepartie "
    "contraparte controparte tegenrekening"
)
# Things that act, and things that are acted on and so never share the actors' ids.
ACTORS = ACCOUNT | vocabulary("user customer client card cardholder buyer reviewer member author")
OBJECTS = vocabulary("item product movie book song article page post video device asin sku")
COUNTERPARTS = (
    OBJECTS | OTHER_PARTY | vocabulary("merchant seller vendor supplier store shop friend")
)

ID = vocabulary("id ids uuid guid uid key iban pk")
# These identify something if their values are mostly distinct, and may describe it if not.
MAY_IDENTIFY = ACTORS | vocabulary(
    "node vertex entity name nm username number no nr num ref reference email phone address addr "
    "ip host wallet hash url serial ssn passport msisdn party"
)
CODE = vocabulary("code cd zip zipcode postcode postal plz mcc sic naics port type category")
FREE_TEXT = vocabulary("description memo narrative note notes comment verwendungszweck libelle")

# An event's own id is named by words of EVENT and of EVENT_ID, as in txn_id or NtryRef.
EVENT = vocabulary(
    "transaction trans txn tx trx trn tran payment pmt transfer event entry ntry booking operation "
    "journal voucher transaktion transaktions buchung buchungs zahlung transaccion operacion "
    "transacao unique"
)
EVENT_ID = vocabulary("id uuid guid uid uetr hash code number no nr num nummer")
# People reuse a reference, as for each month's rent, so it does not identify an event by itself.
REFERENCE = vocabulary("ref reference referenz referencia svcr instr receipt utr rrn")

SURELY_MONEY = _in_order(
    "gross brutto brut bruto amount amt betrag umsatz montant importe monto importo bedrag belopp "
    "beløp beløb kwota tutar principal сумма 金额"
)
MONEY = (*SURELY_MONEY, *_in_order("value valor sum total price cost net netto"))
QUANTITY = _in_order(
    "weight bytes volume duration quantity qty count packets seconds sec minutes size length dauer"
)
DURATION = vocabulary("duration elapsed length dauer duree duracion")
RATING = vocabulary("rating rate stars score sign vote trust")
# With one of these, a rating or a score is no opinion of the other party, or higher is worse.
NO_OPINION = vocabulary("risk fraud anomaly credit count number num total avg average mean")
# A node column of this name may tell different sorts of node apart.
ROLE = vocabulary("type kind role segment category class sector typ art tipo rolle")
# Sums that go with a payment, but are not what was paid.
BALANCE = vocabulary("balance bal saldo solde kontostand")
BESIDE_THE_AMOUNT = BALANCE | vocabulary(
    "fee fees commission tax vat discount shipping cashback limit rate fx exchange gas chrgs "
    "gebuhr gebuehr entgelt frais comision"
)
# With one of these, the name only says what the amount includes, as in "amount after fees".
INCLUDING = vocabulary("after before incl including inclusive excl excluding with without plus")
CONVERTED = vocabulary("converted base home reporting equivalent equiv normalized normalised lcy")
CURRENCY = vocabulary("currency ccy wahrung waehrung devise moneda divisa moeda")
MAY_BE_CURRENCY = vocabulary("curr cur valuta munt unit symbol asset token coin")
CURRENCY_CODES = vocabulary(
    "usd eur gbp jpy chf cny cad aud nzd sek nok dkk isk pln czk huf ron bgn rub uah try ils aed "
    "sar qar kwd inr pkr bdt idr myr sgd thb php vnd krw hkd twd brl mxn ars clp cop pen zar ngn "
    "kes ghs egp btc eth usdt usdc"
)

# Which way the money went, as the names of two columns or as the cells of one.
OUTGOING = vocabulary(
    "debit debits debited dr db dbit dbt out outgoing outbound outflow sent send spent withdrawal "
    "withdrawals withdrawn soll ausgang belastung lastschrift af cargo debe debito dare uscite "
    "addebiti uttag saida saidas 支出"
)
INCOMING = vocabulary(
    "credit credits credited cr crdt cdt in incoming inbound inflow received receive deposit "
    "deposits haben eingang gutschrift bij abono haber credito avere entrate accrediti insattning "
    "entrada entradas 收入"
)
DIRECTION = vocabulary("direction dir dc cd drcr crdr side sign richtung sens sentido")
# Debit and credit are also kinds of card, and of account.
NOT_DIRECTION = ACTORS | vocabulary("funding method instrument product scheme channel")

STATUS = vocabulary(
    "status sts state result outcome response resp statut etat estado situacao stato ergebnis "
    "статус 状态"
)
# These are steps of the payment itself, so their status is the payment's.
PAYMENT_STEPS = EVENT | vocabulary(
    "auth authorization authorisation settlement clearing processing execution order charge payout "
    "wire receipt"
)
# These have a status of their own, which is not the payment's.
CHECKS = vocabulary(
    "kyc aml avs cvv cvc ds otp check review screening verification validation reconciliation "
    "address alert case login loan sms email notification webhook sync delivery shipping"
)
TYPE = vocabulary("type typ tipo kind art category method description buchungstext buchungsart")

TIME = _in_order(
    "timestamp datetime booked booking bookg buchungstag buchungsdatum transaction txn created "
    "time stamp date datum fecha data dt ts epoch step when year month day t"
)
# A column of numbers is a time only under one of these names.
TIME_UNITS = vocabulary("timestamp datetime time stamp date datum ts epoch step when day t")
DATE = vocabulary("timestamp datetime date ts epoch opened created updated joined since dob at on")
LATER_TIME = vocabulary(
    "value val valuta valutadatum wertstellung valeur settlement settled sttlm updated modified "
    "exported export load loaded ingested ingestion inserted imported extracted etl synced "
    "statement due end"
)
SIGN_UP = vocabulary("opened open opening joined since signup registered registration")
PARTY_DATE = SIGN_UP | vocabulary("dob birth birthday birthdate expiry expiration expires")
ZONE = vocabulary("timezone zone tz zeitzone")

LABEL = vocabulary(
    "label labels labelled labeled fraud frauds isfraud fraudulent fraudster anomaly anomalies "
    "anomalous outlier outliers truth groundtruth gnd suspicious laundering illicit malicious "
    "planted verdict betrug fraude"
)
# These name a label if the column has two values, or a few words, and may name a measure if not.
INNOCENT = vocabulary("normal benign legit legitimate licit genuine honest")
MAY_LABEL = INNOCENT | vocabulary(
    "y class target outcome gt true bad abnormal flagged sar spam spammer scam bot fake mule sybil "
    "phishing banned blacklisted chargeback abuse attack criminal"
)
OUTCOME = vocabulary("y class target outcome")  # alone, these may number many classes
# In a labels file, a 1 under such a name means "normal".
CLEARED = INNOCENT | vocabulary(
    "not non no ok valid clean cleared good safe false falsepositive fp fehlalarm dismissed "
    "innocent harmless trusted verified approved whitelist whitelisted allowlist allowlisted "
    "ignore ignored passed faux falso falsch unauffallig unauffaellig"
)

# What drawing programs store with a node. Each group counts only if all of it is there.
DRAWING = (("x", "y"), ("r", "g", "b"))
WITH_DRAWING = vocabulary("z size color colour shape thickness")

_NOUNS = vocabulary(
    "user customer client account card cardholder buyer reviewer member author merchant seller "
    "vendor supplier store shop friend sender receiver recipient payer payee debtor creditor "
    "caller callee follower destination actor"
)
_NOUNS |= OBJECTS
_KNOWN = SOURCE | TARGET | COUNTERPARTS | ID | MAY_IDENTIFY | LABEL | EVENT | TIME_UNITS
_KNOWN |= {*MONEY, *QUANTITY} | BALANCE | vocabulary("fee currency status receipt block old new")
# Card networks number their fields, as ISO 8583 does.
_NUMBERED_FIELDS = {"de4": "amount", "de39": "response code", "de49": "currency"}
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ROW_NUMBERS = re.compile(r"|unnamed\d+|index|idx|row|rownumber|rownum|indexlevel\d+|level\d+")


@lru_cache(maxsize=2**18)
def words_in(name: str) -> tuple[str, ...]:
    """`FromNodeId`, `from_node_id` and `FROMNODEID` all give from, node and id."""
    name = _NUMBERED_FIELDS.get(name.casefold(), name)
    found = _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", name)))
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
    """A column's name without case or separators, so that `Sender ID` equals `sender_id`."""
    return "".join(words_in(name))


def natural_order(name: str) -> list[str]:
    """A sort key that ignores spelling and puts f2 before f10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", key_of(name))]


def mentions(name: str, words: Collection[str]) -> bool:
    """Whether any word of the column's `name` is one of `words`."""
    return any(word in words for word in words_in(name))


def ends_in(name: str, words: Collection[str]) -> bool:
    """Whether the last word of the column's `name` is one of `words`."""
    return any(word in words for word in words_in(name)[-1:])


def is_only(name: str, words: Collection[str]) -> bool:
    """Whether the name has no other words. Single letters, as in id.orig_h, do not count."""
    return all(word in words or len(word) == 1 for word in words_in(name))


def place_in(name: str, words: tuple[str, ...]) -> int:
    """The position of the earliest of these words that the name has, or else their number."""
    return min((words.index(word) for word in words_in(name) if word in words), default=len(words))


def is_known(name: str) -> bool:
    """Whether this is made of usual words alone, as a column's name is and a cell seldom."""
    return bool(words_in(name)) and all(word in _KNOWN for word in words_in(name))


def is_row_number(name: str) -> bool:
    """Whether a column of this `name` only counts the rows."""
    return _ROW_NUMBERS.fullmatch(key_of(name)) is not None


def noun_in(name: str, other: str, default: str) -> str:
    """What to call the nodes in one of two columns: sender for SENDER_ID, but not from for FROM."""
    own = [word for word in words_in(name) if word not in words_in(other)]
    return next((word for word in own if word in _NOUNS), default)
