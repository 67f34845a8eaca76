"""Tells an address that is the same for everybody from one that points to a person or holds a secret."""

import re
from urllib.parse import unquote

from leakgauge.text.fields.words import holds_a_name, words_of
from leakgauge.text.patterns import any_of

_PARTS = re.compile(
    r"(?:[a-z][a-z\d+.-]*://)?(?P<host>[^/?#]*)(?P<path>[^?#]*)(?P<query>[^#]*)(?P<fragment>.*)",
    re.IGNORECASE | re.DOTALL,
)
# Any page below these is somebody's profile, post, meeting, payment or file.
_PERSONAL_SITES = """linkedin.com facebook.com fb.com fb.me instagram.com twitter.com x.com tiktok.com threads.net
    bsky.app snapchat.com pinterest.com xing.com vk.com weibo.com t.me wa.me m.me discord.gg discord.com twitch.tv
    patreon.com onlyfans.com flickr.com soundcloud.com strava.com behance.net orcid.org about.me linktr.ee keybase.io
    calendly.com cal.com zoom.us meet.google.com teams.microsoft.com paypal.me venmo.com cash.app gofundme.com
    docs.google.com drive.google.com photos.app.goo.gl maps.app.goo.gl dropbox.com 1drv.ms sharepoint.com
    gist.github.com hooks.slack.com"""
_OWN_SUBDOMAINS = "github.io gitlab.io wordpress.com blogspot.com substack.com tumblr.com medium.com carrd.co"
_ACCOUNT_SITES = "github.com gitlab.com bitbucket.org huggingface.co youtube.com kaggle.com"
_REFERENCE_SITES = "wikipedia.org wiktionary.org britannica.com arxiv.org doi.org stackoverflow.com ncbi.nlm.nih.gov"
_PEOPLE_FOLDERS = """u in user users profile profiles people person member members customer customers patient patients
    employee employees staff student students author authors account accounts order orders invite
    channel c maps"""
_PERSONAL_KEYS = """token key apikey secret password passwd pwd pass sig signature auth session sid code otp email mail
    user username login uid userid name phone tel address lat lon lng dob ssn id customer patient account order
    member"""


def _site(hosts: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|\.){any_of(hosts)}$")


_PERSONAL_SITE, _ACCOUNT_SITE, _REFERENCE_SITE = map(_site, (_PERSONAL_SITES, _ACCOUNT_SITES, _REFERENCE_SITES))
_OWN_SUBDOMAIN = re.compile(rf"(?<!^www)\.{any_of(_OWN_SUBDOMAINS)}$")
_MACHINE = re.compile(r"@|^\[|^(?!127\.|0\.0\.0\.0)\d+(?:\.\d+){3}")
_SOMEBODYS = re.compile(rf"(?i)[@~]|/{any_of(_PEOPLE_FOLDERS)}/[^/{{<:]")
_FILLED_KEY = re.compile(r"[?&#]([\w.-]{1,64})=[^&{<$]")
_USER_PAGE = re.compile(r"(?i)/(?:user|benutzer|utilisat|usu[aá]ri|utente|gebruiker)\w{0,24}:")
# A long number, or letters mixed with digits or in random case.
_CODE = re.compile(
    r"\d{5}|\d{3}\D\d{3}\D\d{4}|\d\.\d{4}|(?:\d[A-Za-z]{1,6}){2}\d|(?:[a-z]{1,2}[A-Z]{1,3}\d?){4}|[A-Za-z\d]{28}"
)


def is_public_url(url: str) -> bool:
    """In doubt it is not."""
    parts = _PARTS.fullmatch(unquote(url))
    if not parts or _MACHINE.search(parts["host"]):
        return False
    host, path = parts["host"].lower().partition(":")[0], parts["path"].strip("/")
    tail = parts["query"] + parts["fragment"]
    has_personal_key = any(
        word in _PERSONAL_KEYS.split() for key in _FILLED_KEY.findall(tail) for word in words_of(key)
    )
    if has_personal_key or _CODE.search(tail) or _OWN_SUBDOMAIN.search(host):
        return False
    if _REFERENCE_SITE.search(host):
        return not _SOMEBODYS.search(parts["path"]) and not _USER_PAGE.search(parts["path"])
    is_profile = _PERSONAL_SITE.search(host) or (_ACCOUNT_SITE.search(host) and "/" not in path)
    if (path and is_profile) or _SOMEBODYS.search(parts["path"] + tail) or _CODE.search(path):
        return False
    return not holds_a_name(words_of(f"{host.rpartition('.')[0]} {path} {tail}"))
