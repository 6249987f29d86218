"""What the usual words in cells mean. They are split and matched as column names are."""

from data_contracts.readers.names import vocabulary

# What stands in for a party that the export does not know. Each is compared with a whole id,
# which is first put in lower case and stripped of spaces and punctuation.
NOBODY = vocabulary(
    "unknown unk null none nil nan na undefined unspecified unidentified unavailable missing empty "
    "blank notavailable notapplicable notprovided notspecified notset notknown nodata anonymous "
    "unbekannt keineangabe inconnu desconocido desconhecido sconosciuto onbekend"
)
TOTALS = (
    r"(?i)^((grand |sub ?)?totals?|sum|summe|gesamt\w*|totaal|average|mean"
    r"|(opening|closing|starting|ending|beginning) balance|balance [bc]\w* ?/?f\w*"
    r"|(anfangs|end)?saldo):?$"
)

FAILED = vocabulary(
    "declined decline denied rejected reject rjct refused failed fail failure unsuccessful error "
    "errors err errored cancelled canceled canc void voided expired blocked blck aborted reverted "
    "bounced insufficient nsf timeout unpaid abgelehnt fehlgeschlagen abgebrochen refuse "
    "refusee rejete rejetee echoue echec annule annulee rechazado rechazada fallido fallida "
    "denegado denegada cancelado cancelada recusado recusada rifiutato rifiutata annullato "
    "geweigerd mislukt"
)
PENDING = vocabulary(
    "pending pdng rcvd info futr processing progress initiated scheduled queued submitted created "
    "held hold unclaimed uncleared awaiting ausstehend vorgemerkt attente pendiente pendente"
)
# The status of a payment whose money was later sent back.
UNDONE = vocabulary("reversed refunded returned storniert erstattet rembourse reembolsado")
COMPLETED = vocabulary(
    "settled completed complete success successful succeeded ok approved accepted authorised "
    "authorized booked book posted cleared paid processed confirmed executed captured done sent "
    "received closed accc acsc acsp accp actc acwc acwp "
    "gebucht ausgefuhrt erfolgreich abgeschlossen comptabilise effectue execute accepte reussi "
    "valide aprobado aprobada completado completada liquidado liquidada aprovado aprovada "
    "concluido eseguito voltooid geboekt"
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

ANOMALOUS = vocabulary("fraud fraudulent anomaly anomalous outlier suspicious illicit malicious")
