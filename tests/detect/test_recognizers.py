import pytest

from support.detection import detect, remarked

FOUND = {
    "email": [
        "Write to «email:nora.o'hara+news@mail.example.org».",
        "'«email:jörg@bücher.example»', or «email:ops@bastion»",
        "«email:j.okafor [at] example [dot] com» or «email:sam dot reed at example dot org»",
        "请联系«email:li.wei@example.cn»谢谢",
    ],
    "url": [
        "See («url:https://example.com/a_(b)?q=1#top»), or «url:www.example.org/nora».",
        "[me](«url:https://example.com/~nora») and «url:example.co.uk/team», «url:t.me/nora»",
        "DATABASE_URL=«url:postgres://app:s3cret@db.internal:5432/main»",
    ],
    "phone": [
        "«phone_number:(617) 555-0126», «phone_number:617.555.0127» and «phone_number:001-592-670-6537x94738»",
        "«phone_number:+44 (0)20 7946 0958» or «phone_number:+91 98765 43210»",
        "It is «phone_number:0113 496 0724» or «phone_number:02 61 91 47 83» (or «phone_number:(02) 9374 4000»)",
        "Call me on «phone_number:555 0126». Fax: «fax_number:+1 617 555 0100»",
    ],
    "money": [
        "«credit_card:4000 0073 8219 4659» and «credit_card:3782 822463 10005», «credit_card:4661889241418328564»",
        "A typo: «credit_card:4000-0073-8219-4650». Masked: «credit_card:**** **** **** 4417»",
        "The card ending in «credit_card:4417» expires «date:09/27», CVV «pin:381».",
        "PAY «iban:GB69 EXMP 6091 7348 2057 16» ONLY, or «iban:de89370400440532013000»",
        "A typo: «iban:DE89 3704 0044 0532 0130 01» here",
        "[IBAN_«iban:DE89370400440532013000»] [CREDIT_CARD_«credit_card:4111111111111111»]",
        "Sort code «routing_number:20-45-77», account «account_number:43218765», SWIFT «routing_number:CHASUS33»",
        "«crypto_wallet:1BvBMSEYstWetqTFn5Au4m4GFg7xJaNVN2»",
        "She got «amount:$18,400.00», «amount:EUR 4,000», «amount:30 euros»",
    ],
    "network": [
        "from «ip_address:203.0.113.9»:443 and «ip_address:2001:db8:7c1e::9f3a:41d7».",
        "«ip_address:::ffff:203.0.113.9» is «mac_address:3c:22:fb:91:0a:7e», or «mac_address:3c22.fb91.0a7e»",
    ],
    "national ids": [
        "«ssn:461-73-8052»",
        "«ssn:461738052» is my social.",
        "«tax_id:81-9597330»",
        "«national_id:AB 12 34 56 C», «national_id:12345678Z», «national_id:756.9217.0769.85»",
        "«national_id:880320-0016» and «national_id:131052-308T»",
        "«tax_id:RCCMNL83S18D969H» or «tax_id:390.533.447-05»",
        "«national_id:44051401359» to jej PESEL",
        "«medical_record_number:943 476 5919» is what the NHS has",
    ],
    "rows": [
        "7,«ssn:461-73-8052»,«phone_number:617-555-0126»,«credit_card:4111111111111111»,«date:1984-02-12»,12",
        "«ssn:461-73-8052»,«ssn:461-73-8053»;«ip_address:10.1.2.3»/24;mail me...«email:nora@example.com»...",
    ],
    "vehicles": ["reg «license_plate:YK68 TZP», VIN «license_plate:1HGCM82633A004352», plate «license_plate:7NJZ 57»"],
    "secrets": [
        "«api_key:ghp_" + "a1B2c3D4" * 4 + "» and «api_key:eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl»",
        "«api_key:-----BEGIN PRIVATE KEY-----\nTm90IGEgcmVhbCBrZXkgYXQgYWxs\nb2s=\n-----END PRIVATE KEY-----» ok",
        "pasted «api_key:Q2NS5MHIE2L2FUWE98STKLX6OH» by mistake",
    ],
    "codes": [
        "«identifier:123e4567-e89b-12d3-a456-426614174000», «identifier:ZX-5529104» and «identifier:33379/96»",
        "it is «identifier:five five five, two one two, nine eight seven six» thanks",
    ],
    "dates": [
        "«date:2021-04-01T09:30:00Z», «date:12.03.2021», «date:4/2/51» and «date:17-Feb-2023»",
        "«date:March 5th, 2021», «date:5 March 2021»",
        "«date:Sept. 5», «date:July 1995»",
        "on the «date:fifth of November»",
        "«date:3 février 1991», «date:12 de marzo de 2004», «date:1990年3月5日»",
        "«date:3 MAY»",
        "born in «date_of_birth:1974»",
        "at «time:10:30», «time:5pm» or «time:11:15 a.m.»",
    ],
    "addresses": [
        "«street_address:Flat 3, 22 Acacia Avenue», Leeds «postcode:LS6 2AB»",
        "«street_address:410 W. 53rd St., Apt 4B», Salem, OR «postcode:97301-1234»",
        "«street_address:14 harrow rd», «street_address:9 Linden Court», «street_address:PO Box 118»",
        "«street_address:Lindenstraße 14», «street_address:12 rue des Lilas», «street_address:Calle Mayor 27»",
        "seen at «coordinates:51.50722, -0.12750»",
    ],
    "handles": [
        "Log in as «username:bluefalcon», or sign in as usual.",
        "ask «username:@lotte.vds» or «username:u/quiet_heron»",
        r"/home/«username:jmorales»/app and C:\Users\«username:nina.t»\Desktop",
    ],
    "ages": ["aged «age:41», and a «age:93»-year-old"],
    "names": [
        "«person:Dr. J. van der Berg» wrote. Dear «person:Nora Vance», my name is «person:Ilse».",
        "From: «person:Priyanka Raghunathan» <«email:praghu@example.org»>",
        "the surname is spelt «person:o-k-o-n-k-w-o»",
    ],
}

HARMLESS = [
    "Edit setup.py and README.md, then check that logging.info and user.name are set.",
    "pip install numpy==1.26.4, then npm i left-pad@1.3.0 and react@latest",
    "Upgrade to version 10.2.3.4 of Chrome/120.0.6099.109, v2.10.14",
    "ts=1761029384753 bytes=48213377 status=200 from 127.0.0.1 with mask 255.255.255.0",
    "The residual was 0.4000008613749253, and pi is 3.14159265358979.",
    "We shipped 1,250,000 units, up 12.5%; see RFC 7231, ISO 27001 and CVE-2021-44228.",
    "Fixed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8, error 0x80070005.",
    "Walk 300 m down the road and wait 10 minutes. Room 4 is on floor 2.",
    "Section 12 may apply. BP 142/88, metformin 500 mg, a 55-year-old seen in 2021.",
    "Use a[1::2] or std::vector, and WHERE id = $1. The score was 3:2 in 1998-2004.",
    "Section 3.2.1.4 renders 1920x1080, elapsed 00:01:23.",
    "Dear Customer, ping @here or add @property.",
    "getUserAccountSettingsV2Handler handles /api/v2/accounts/settings/notifications",
]


@pytest.mark.parametrize(
    "marked", [pytest.param(one, id=f"{kind} {n}") for kind, texts in FOUND.items() for n, one in enumerate(texts)]
)
def test_values_are_found_whole_and_labelled(marked):
    assert remarked(marked) == marked


@pytest.mark.parametrize("text", HARMLESS)
def test_look_alikes_are_left_alone(text):
    assert remarked(text) == text


@pytest.mark.parametrize(
    ("valid", "mistyped", "label"),
    [
        ("4111111111111111", "4111111111111112", "credit_card"),
        ("GB82WEST12345698765432", "GB82WEST12345698765433", "iban"),
        ("12345678Z", "12345678A", "national_id"),
    ],
)
def test_a_failed_checksum_loses_the_label_but_not_the_mask(valid, mistyped, label):
    assert [span.label for span in detect(valid)] == [label]
    [span] = detect(mistyped)
    assert (span.start, span.end) == (0, len(mistyped))
    assert span.label != label


def test_a_context_word_raises_the_score():
    assert detect("461-73-8052 is on the social security card")[0].score > detect("461-73-8052")[0].score
