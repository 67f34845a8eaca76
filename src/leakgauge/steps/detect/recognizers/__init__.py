"""The recognizers that every run uses. To add one, write a file beside this one and list it here."""

from leakgauge.steps.detect.recognizers.address import ADDRESS
from leakgauge.steps.detect.recognizers.age import AGE
from leakgauge.steps.detect.recognizers.amount import AMOUNT
from leakgauge.steps.detect.recognizers.amount_in_words import AmountInWords
from leakgauge.steps.detect.recognizers.bank import BANK
from leakgauge.steps.detect.recognizers.code import CODE
from leakgauge.steps.detect.recognizers.command_line import COMMAND_LINE
from leakgauge.steps.detect.recognizers.credit_card import CREDIT_CARD
from leakgauge.steps.detect.recognizers.date import DATE
from leakgauge.steps.detect.recognizers.email import EMAIL
from leakgauge.steps.detect.recognizers.fhir import Fhir
from leakgauge.steps.detect.recognizers.fields import Fields
from leakgauge.steps.detect.recognizers.handle import HANDLE
from leakgauge.steps.detect.recognizers.hl7 import Hl7
from leakgauge.steps.detect.recognizers.iban import Iban
from leakgauge.steps.detect.recognizers.name import NAME
from leakgauge.steps.detect.recognizers.national_id import NATIONAL_ID
from leakgauge.steps.detect.recognizers.network import NETWORK
from leakgauge.steps.detect.recognizers.phone import Phone
from leakgauge.steps.detect.recognizers.secret import SECRET
from leakgauge.steps.detect.recognizers.subtitles import SUBTITLES
from leakgauge.steps.detect.recognizers.tables import Tables
from leakgauge.steps.detect.recognizers.url import URL
from leakgauge.steps.detect.recognizers.vehicle import VEHICLE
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
