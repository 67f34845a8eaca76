"""The recognizers that every run uses. To add one, write a file beside this one and list it here."""

from leakgauge.detect.recognizers.addresses import ADDRESS
from leakgauge.detect.recognizers.clinical import Fhir, Hl7
from leakgauge.detect.recognizers.codes import CODE, NATIONAL_ID, VEHICLE
from leakgauge.detect.recognizers.cued import Fields, Tables
from leakgauge.detect.recognizers.dates import AGE, DATE
from leakgauge.detect.recognizers.internet import EMAIL, HANDLE, NETWORK, URL
from leakgauge.detect.recognizers.money import AMOUNT, BANK, CREDIT_CARD, AmountInWords, Iban
from leakgauge.detect.recognizers.names import NAME, SUBTITLES
from leakgauge.detect.recognizers.phones import Phone
from leakgauge.detect.recognizers.secrets import COMMAND_LINE, SECRET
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
