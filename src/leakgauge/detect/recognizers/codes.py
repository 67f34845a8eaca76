"""Numbers that a state gives to a person or a vehicle, and codes of unknown kind.

A form that many numbers share counts only near its name.
"""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import (
    END,
    LIKELY,
    ONLY_IN_CONTEXT,
    POSSIBLE,
    START,
    SURE,
    UNKNOWN_KIND,
    PatternRecognizer,
    any_of,
    digits_of,
    stdnum_check,
)


def _by_form(label: str, pattern: str, digits: int, module: str | None = None) -> PatternRecognizer:
    check, score = (stdnum_check(module), SURE) if module else (None, LIKELY)
    return PatternRecognizer(label, f"(?i){START}(?:{pattern}){END}", score, check=check, min_digits=digits, margin=4)


def _near_keyword(label: str, pattern: str, digits: int, module: str, context: str) -> PatternRecognizer:
    return PatternRecognizer(
        label, f"{START}(?:{pattern}){END}", ONLY_IN_CONTEXT, context, stdnum_check(module), digits
    )


NATIONAL_ID = (
    PatternRecognizer(
        "ssn", rf"{START}\d{{3}}(?:-| - |[ .])\d\d(?:-| - |[\s.])\d{{4}}{END}", LIKELY, "ssn social ss", min_digits=9
    ),
    _near_keyword("ssn", r"\d{9}", 9, "us.ssn", "ssn social"),
    PatternRecognizer("tax_id", rf"{START}\d\d-\d{{7}}{END}", LIKELY, "ein tin tax employer", min_digits=9),
    _by_form("national_id", r"(?:[a-z]{2}\d{6}|(?-i:[A-Z]{2}) \d\d \d\d \d\d )[a-d]", 6),  # United Kingdom
    _by_form("national_id", r"[stfgm]\d{7}[a-z]", 7),  # Singapore
    _by_form("national_id", r"[a-z]{1,2}\d{6}\([\da]\)", 6),  # Hong Kong
    _by_form("national_id", r"\d\d\.?\d{3}\.?\d{3}-?[a-z]", 8, "es.dni"),
    _by_form("national_id", r"[xyz]-?\d{7}-?[a-z]", 7, "es.nie"),
    _by_form("national_id", r"\d{7}[a-w][abhw]?", 7, "ie.pps"),
    _by_form("national_id", r"[12] ?\d\d ?\d\d ?\d[\dab] ?\d{3} ?\d{3} ?\d\d", 14, "fr.nir"),
    _by_form("national_id", r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d", 11, "be.nn"),
    _by_form("national_id", r"756\.?\d{4}\.?\d{4}\.?\d\d", 13, "ch.ssn"),
    _by_form("national_id", r"(?:\d\d)?\d{6}[-+]\d{4}", 10, "se.personnummer"),
    _by_form("national_id", r"\d{6}[-+a]\d{3}[\da-y]", 9, "fi.hetu"),
    _by_form("national_id", r"\d{6}/\d{4}", 10, "cz.rc"),
    _by_form("national_id", r"[a-z]{4}\d{6}[hm][a-z]{5}[a-z\d]\d", 6, "mx.curp"),
    _by_form("national_id", r"\d\d?\.\d{3}\.\d{3}-[\dk]", 7, "cl.rut"),
    _by_form("national_id", r"\d{17}[\dx]", 17, "cn.ric"),
    _by_form("national_id", r"\d{6}-\d{7}", 13, "kr.rrn"),
    _by_form("national_id", r"\d{6}-\d\d-\d{4}", 12, "my.nric"),
    _by_form("national_id", r"\d{5}-\d{7}-\d", 13, "pk.cnic"),
    _by_form("national_id", r"\d-\d{4}-\d{5}-\d\d-\d", 13, "th.pin"),
    _by_form("national_id", r"(?<!\d )[2-9]\d{3} \d{4} \d{4}(?! \d)", 12, "in_.aadhaar"),
    _by_form("tax_id", r"[a-z]{6}\d\d[a-z]\d\d[a-z]\d{3}[a-z]", 7, "it.codicefiscale"),
    _by_form("tax_id", r"\d{3}\.\d{3}\.\d{3}-\d\d", 11, "br.cpf"),
    _by_form("tax_id", r"\d\d-\d{8}-\d", 11, "ar.cuit"),
    _by_form("tax_id", r"[a-z]{5}\d{4}[a-z]", 4, "in_.pan"),
    _by_form("tax_id", r"[a-z]{2}u?\d{8,12}(?:b\d\d)?", 8, "eu.vat"),
    _near_keyword("national_id", r"\d{3}[ -]?\d{3}[ -]?\d{3}", 9, "ca.sin", "sin nas insurance"),
    _near_keyword("national_id", r"\d{4}\.?\d\d\.?\d{3}", 9, "nl.bsn", "bsn burgerservicenummer"),
    _near_keyword("national_id", r"\d{11}", 11, "pl.pesel", "pesel"),
    _near_keyword("national_id", r"\d{6} ?\d{5}", 11, "no.fodselsnummer", "fødselsnummer fnr"),
    _near_keyword("national_id", r"\d{6}-?\d{4}", 10, "dk.cpr", "cpr"),
    _near_keyword("national_id", r"\d{11}", 11, "tr.tckimlik", "kimlik tckn"),
    _near_keyword("national_id", r"\d{13}", 13, "ro.cnp", "cnp"),
    _near_keyword("national_id", r"\d{6} ?\d{4} ?\d{3}", 13, "za.idnr", "id identity"),
    _near_keyword("tax_id", r"\d\d ?\d{3} ?\d{3} ?\d{3}", 11, "de.idnr", "steuer idnr steueridentifikationsnummer"),
    _near_keyword("tax_id", r"\d{3} ?\d{3} ?\d{2,3}", 8, "au.tfn", "tfn tax"),
    _near_keyword("medical_record_number", r"\d{3}[ -]?\d{3}[ -]?\d{4}", 10, "gb.nhs", "nhs"),
)


_VEHICLE_CONTEXT = ALL_LANGUAGES.vehicle_context

VEHICLE = (
    PatternRecognizer(
        "license_plate",
        r"\b(?:[A-Z]{2}[0-7]\d [A-Z]{3}|[A-Z]{2}-\d{3}-[A-Z]{2})\b(?!-| ?\d)",  # United Kingdom, France
        LIKELY,
        _VEHICLE_CONTEXT,
        min_digits=2,
        margin=4,
    ),
    PatternRecognizer(
        "license_plate",
        r"\b(?:\d[A-Z]{3}\d{3}|[A-Z]{3}-?\d{3,4}|[A-Z]{1,3}-[A-Z]{1,2}[ -]\d{2,4}|[A-Z]{2} ?\d\d ?[A-Z]{1,3} ?\d{4})\b",
        ONLY_IN_CONTEXT,
        _VEHICLE_CONTEXT,
        min_digits=2,
        margin=8,
    ),
    PatternRecognizer(
        "license_plate",
        r"\b(?=\d{0,12}[A-Z])[A-HJ-NPR-Z0-9]{13}\d{4}\b",
        LIKELY,
        "vin chassis vehicle",
        min_digits=4,
    ),
)


_READ_OUT = 0.6
_HEX = "[0-9A-Fa-f]"
_TOKEN = r"(?<![\w$€£¥])(?<!\w[-/])(?<!\d\.)(?<!\b0,)[A-Za-z0-9]++(?:[-/][A-Za-z0-9]++){0,8}+(?![\w%]|\.\d)"


def _is_code(value: str) -> bool:
    digits = digits_of(value)
    if len(digits) < 5 or digits.endswith("0000") or value.startswith("0x"):
        return False
    if value.isdigit():
        return len(digits) >= 8
    longest = max(len(digits_of(part)) for part in value.replace("/", "-").split("-"))
    return longest >= 5 or len(digits) >= 9 or (len(digits) >= 7 and value[0].isupper())


_DIGIT = any_of(ALL_LANGUAGES.spoken_digits)

CODE = (
    PatternRecognizer("identifier", rf"\b{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}\b", UNKNOWN_KIND, min_digits=4),
    PatternRecognizer("identifier", _TOKEN, UNKNOWN_KIND, check=_is_code, min_digits=5),
    PatternRecognizer("identifier", r"(?<![\w.,])\d{5,7}(?![\w%]|[.,]\d)", POSSIBLE, min_digits=5),
    PatternRecognizer(  # a number read out in a call
        "identifier",
        rf"(?i)\b(?!one,? two,? three,? four){_DIGIT}(?:(?:,? |-){_DIGIT}\b){{5,}}+",
        _READ_OUT,
        keywords=ALL_LANGUAGES.spoken_digits - {"one", "double", "triple"},  # too common to be a pre-check
    ),
)
