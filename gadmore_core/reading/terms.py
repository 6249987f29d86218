"""What the usual words in cells mean. They are split and matched as column names are."""

from gadmore_core.reading.names import INCOMING, OUTGOING, vocabulary

# What stands in for a party that the export does not know. Each is compared with a whole id,
# which is first put in lower case and stripped of spaces and punctuation.
NOBODY = vocabulary(
    "unknown unk null none nil nan na undefined unspecified unidentified unavailable missing empty "
    "blank notavailable notapplicable notprovided notspecified notset notknown nodata anonymous "
    "unbekannt keineangabe inconnu desconocido desconhecido sconosciuto onbekend naoinformado "
    "redacted withheld"
)
# These stand in for a party only where they are out of place, since each can be a real id.
MAY_BE_NOBODY = r"^(NA|Na|Nan|Nil|Null|Blank|0+|-1|9{4,}|[Xx*]{3,})$"
# In a link column, an address of zeros was never filled in: 0.0.0.0, 00:00:00:00:00:00, a nil UUID.
NO_ADDRESS = r"^(0+([-.: ]0+){2,}|::)$"

# A party of this name marks a row that is no payment.
BALANCE_ROWS = (
    r"^(?i:(grand |sub ?)totals?|(opening|closing|starting|ending|beginning) balance"
    r"|balance [bc]\w* ?/?f\w*|(anfangs|end)saldo|(solde|saldo) (initial|inicial|final)):?$"
)
# So do these words, unless the row has another party: Total also sells petrol.
TOTALS = rf"^(?i:totals?|sum|summe|gesamt\w*|totaal|average|mean|saldo):?$|{BALANCE_ROWS}"

MONEY_OUT = OUTGOING | vocabulary(
    "deb expense sender payer enviado gasto egreso uscita emis envoye mo moc"
)
MONEY_IN = INCOMING | vocabulary(
    "cre income receiver payee recebido recibido ingreso entrata recu mt mtc"
)
# A column of these says how a payment was made, and not which way it went.
WAYS_TO_PAY = vocabulary(
    "card transfer cash online wire ach sepa pos atm payment purchase cheque check mobile web"
)

FAILED = vocabulary(
    "declined decline denied rejected reject rjct refused failed fail failure unsuccessful error "
    "errors err errored cancelled canceled canc void voided expired blocked blck aborted reverted "
    "bounced insufficient nsf timeout unpaid abgelehnt fehlgeschlagen abgebrochen refuse refusee "
    "rejete rejetee echoue echec annule annulee rechazado rechazada fallido fallida denegado "
    "denegada cancelado cancelada recusado recusada rifiutato rifiutata annullato geweigerd "
    "mislukt nok dishonoured dishonored negada negado avvisad отклонено отменено 失败"
)
PENDING = vocabulary(
    "pending pdng rcvd info futr processing progress initiated scheduled queued submitted created "
    "held hold unclaimed uncleared requires awaiting ausstehend vorgemerkt attente pendiente "
    "pendente"
)
# The status of a payment whose money was later sent back.
UNDONE = vocabulary("reversed refunded returned return storniert erstattet rembourse reembolsado")
COMPLETED = vocabulary(
    "settled completed complete success successful succeeded ok approved accepted authorised "
    "authorized booked book posted cleared paid processed confirmed executed captured done sent "
    "received closed accc acsc acsp accp actc acwc acwp gebucht ausgefuhrt erfolgreich "
    "abgeschlossen comptabilise effectue execute accepte reussi valide aprobado aprobada "
    "completado completada liquidado liquidada aprovado aprovada concluido eseguito voltooid "
    "geboekt honor honour efetivada efetivado uitgevoerd genomford успешно выполнено 成功"
)
OUTCOMES = FAILED | PENDING | UNDONE | COMPLETED
# The money of a payment that is under review, or partly refunded, has still moved.
STILL_COMPLETED = vocabulary("partially partial disputed review reviewed flagged")
NEGATIONS = vocabulary("not no non nicht")
# The type of a row that sends the money of an earlier payment back.
REVERSAL = vocabulary(
    "reversal rvsl refund storno ruckbuchung ruckzahlung erstattung remboursement reembolso "
    "devolucion estorno"
)
# These mean a reversal as a row's type, but something else as its status.
REVERSAL_TYPES = REVERSAL | vocabulary("chargeback return void")

ANOMALOUS = vocabulary("fraud fraudulent anomaly anomalous outlier suspicious illicit malicious")
