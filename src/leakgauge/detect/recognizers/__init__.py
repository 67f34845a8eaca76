"""The recognizers that every run uses. To add one, write a file beside this one and list it here."""

from leakgauge.detect.recognizers.address import ADDRESS
from leakgauge.detect.recognizers.age import AGE
from leakgauge.detect.recognizers.amount import AMOUNT
from leakgauge.detect.recognizers.amount_in_words import AmountInWords
from leakgauge.detect.recognizers.bank import BANK
from leakgauge.detect.recognizers.code import CODE
from leakgauge.detect.recognizers.command_line import COMMAND_LINE
from leakgauge.detect.recognizers.credit_card import CREDIT_CARD
from leakgauge.detect.recognizers.date import DATE
from leakgauge.detect.recognizers.email import EMAIL
from leakgauge.detect.recognizers.fhir import Fhir
from leakgauge.detect.recognizers.fields import Fields
from leakgauge.detect.recognizers.handle import HANDLE
from leakgauge.detect.recognizers.hl7 import Hl7
from leakgauge.detect.recognizers.iban import Iban
from leakgauge.detect.recognizers.name import NAME
from leakgauge.detect.recognizers.national_id import NATIONAL_ID
from leakgauge.detect.recognizers.network import NETWORK
from leakgauge.detect.recognizers.phone import Phone
from leakgauge.detect.recognizers.secret import SECRET
from leakgauge.detect.recognizers.subtitles import SUBTITLES
from leakgauge.detect.recognizers.tables import Tables
from leakgauge.detect.recognizers.url import URL
from leakgauge.detect.recognizers.vehicle import VEHICLE
from leakgauge.text.patterns import Recognizer

RECOGNIZERS: list[Recognizer] = [
    *ADDRESS,
    *AGE,
    *AMOUNT,
    *BANK,
    *CODE,
    *COMMAND_LINE,
    *CREDIT_CARD,
    *DATE,
    *EMAIL,
    *HANDLE,
    *NAME,
    *NATIONAL_ID,
    *NETWORK,
    *SECRET,
    *SUBTITLES,
    *URL,
    *VEHICLE,
    AmountInWords(),
    Fhir(),
    Fields(),
    Hl7(),
    Iban(),
    Phone(),
    Tables(),
]
