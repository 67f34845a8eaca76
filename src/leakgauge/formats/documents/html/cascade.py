"""A page's elements, and the style that its own style sheets and attributes give each on a desktop's screen."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.parser import HTMLParser
from typing import Any, cast

import cssselect
import tinycss2
from lxml import etree

from leakgauge.formats.documents.html.vocabulary import INLINE, words

Element = etree._Element
Position = tuple[int, int]
"""A line and a column, as the parser counts them."""

_DEEPEST = 512  # as in browsers
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_CONTROLS = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_VOID = words("area base br col embed frame hr img input link meta param source track wbr")
_BLOCKS = words("""
    address article aside blockquote center dd details dialog div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6
    header hr li main menu nav ol p pre section table ul
""")
_OWN_SCOPE = words("table td th caption template button object")
# A start tag ends the nearest open element of the first set, unless one of the second lies between them.
_ENDS = {
    "li": (words("li"), _OWN_SCOPE | words("ul ol menu")),
    **dict.fromkeys(("dd", "dt"), (words("dd dt"), _OWN_SCOPE | words("dl"))),
    **dict.fromkeys(("td", "th"), (words("td th"), words("table template"))),
    "tr": (words("tr"), words("table template")),
    **dict.fromkeys(("tbody", "thead", "tfoot"), (words("tbody thead tfoot"), words("table template"))),
    **{tag: (words(tag), words("select")) for tag in ("option", "optgroup")},
    "body": (words("head"), words("")),
}


class Tree(HTMLParser):
    """Which element each tag and each text belongs to, though end tags may be missing.

    The elements hold no text. They are there for the style sheets to select.
    """

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.root = etree.Element("html")
        self.owners: dict[Position, Element] = {}
        self.style_sheets: list[tuple[Element, str]] = []
        self._body = etree.SubElement(self.root, "body")
        self._open = [self._body]
        self._open_tags = Counter[object]()
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if "@" in tag:  # an address in angle brackets
            self.handle_data("")
            return
        if tag in _BLOCKS:
            self._end(words("p"), _OWN_SCOPE)
        if tag in _ENDS:
            self._end(*_ENDS[tag])
        element = {"html": self.root, "body": self._body}.get(tag)
        if element is None:
            element = self._add(_name(tag))
        for name, value in attrs:
            if _NAME.fullmatch(name) and name not in element.attrib:
                element.set(name, _CONTROLS.sub(" ", value or ""))
        self.owners[self.getpos()] = element

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """In HTML's own elements, the slash means nothing."""
        self.handle_starttag(tag, attrs)
        if tag not in INLINE | _BLOCKS or not attrs:
            self._end(words(_name(tag)), words(""))

    def handle_endtag(self, tag: str) -> None:
        self.owners[self.getpos()] = self._open[-1]
        is_of_table = tag in ("table", "tbody", "thead", "tfoot", "tr", "td", "th", "template")
        barriers = words("table template") if is_of_table else _OWN_SCOPE | _BLOCKS if tag == "span" else _OWN_SCOPE
        if (ended := self._end(words(_name(tag)), barriers)) is not None:
            self.owners[self.getpos()] = ended

    def handle_data(self, data: str) -> None:
        self.owners[self.getpos()] = self._open[-1]
        if self._open[-1].tag == "style":
            self.style_sheets.append((self._open[-1], data))

    def _add(self, tag: str) -> Element:
        if len(self._open) > _DEEPEST:
            self._open_tags[self._open.pop().tag] -= 1
        element = etree.SubElement(self._open[-1], tag)
        if tag not in _VOID:
            self._open.append(element)
            self._open_tags[tag] += 1
        return element

    def _end(self, tags: frozenset[str], barriers: frozenset[str]) -> Element | None:
        for depth in range(len(self._open) - 1, 0, -1) if any(self._open_tags[tag] for tag in tags) else ():
            element = self._open[depth]
            if element.tag in tags:
                self._open_tags.subtract(one.tag for one in self._open[depth:])
                del self._open[depth:]
                return element
            if element.tag in barriers:
                break
        return None


def _name(tag: str) -> str:
    return tag if _NAME.fullmatch(tag) else f"x-{tag.encode(errors='replace').hex()}"


Style = dict[str, str]
_Declaration = tuple[bool, str, str]
"""Whether it is important, its property and its value."""

_SCREEN_PIXELS = 1280
_LENGTH = r"(\d{1,9})[\d.]{0,20}(?:(r?em)|px)?"
_OF_A_DESKTOP = (
    *("", "all", "screen", "onlyscreen", "notprint"),
    *("(orientation:landscape)", "(hover:hover)", "(pointer:fine)", "(prefers-color-scheme:light)"),
)
_MAY_HIDE = re.compile(
    r"--.*|display|(?:content-)?visibility|opacity|filter|color(?:-scheme)?|font(?:-size)?"
    r"|background(?:-color|-image)?|(?:-webkit-)?background-clip"
    r"|(?:max-)?(?:width|height)|overflow(?:-[xy])?|position|(?:margin-)?(?:left|top)|right|text-indent|clip(?:-path)?"
    r"|transform"
)
_BROWSER = """
    [hidden], template, dialog:not([open]), noembed { display: none }
    a[href] { color: blue }
    mark { color: black; background: yellow }
    input, button, select, textarea { color: black; background: white; font-size: 13px }
"""
# A linked style sheet is not fetched. These names mean the same in all the common ones.
_LINKED = """
    .hidden:not([class*=':']), .sr-only, .visually-hidden,
    .d-none:not([class*='d-sm-']):not([class*='d-md-']):not([class*='d-lg-']):not([class*='d-xl-']) { display: none }
"""
_ATTRIBUTES = {"bgcolor": "background-color", "color": "color", "text": "color"}
_OF_BROWSER, _OF_ATTRIBUTE, _OF_SHEET, _INLINE = range(4)


class Cascade:
    def __init__(self, tree: Tree) -> None:
        self._root = tree.root
        self._matched: dict[Element, list[tuple[tuple[int, ...], list[_Declaration]]]] = defaultdict(list)
        self._names = {name for one in tree.root.iter() for key in ("id", "class") for name in one.get(key, "").split()}
        links = any("stylesheet" in link.get("rel", "").lower() for link in tree.root.iter("link"))
        self._add(_parsed(_BROWSER + _LINKED * links), _OF_BROWSER)
        for element, sheet in tree.style_sheets:
            if _applies(element.get("media", "")):
                self._add(tinycss2.parse_stylesheet(sheet), _OF_SHEET)

    def style_of(self, element: Element) -> Style:
        blocks = [*self._matched.get(element, ()), ((_OF_ATTRIBUTE,), list(_of_attributes(element)))]
        if inline := element.get("style"):
            blocks.append(((_INLINE,), _declarations(_parsed(inline))))
        ordered = [one for _, block in sorted(blocks, key=lambda block: block[0]) for one in block]
        return {name: value for _, name, value in sorted(ordered, key=lambda one: one[0])}

    def _add(self, rules: Iterable[Any], origin: int, outer: str = "") -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                own, content = tinycss2.serialize(rule.prelude), _parsed(rule.content)
                selectors = _nested(outer, own) if outer else own
                if declarations := _declarations(content):
                    for element, specificity in self._select(selectors):
                        self._matched[element].append(((origin, *specificity), declarations))
                self._add(content, origin, selectors)
            elif rule.type == "at-rule" and rule.content and _holds(rule):
                self._add(_parsed(rule.content), origin, outer)

    def _select(self, selectors: str) -> Iterator[tuple[Element, tuple[int, ...]]]:
        for text in re.findall(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,])+", selectors):
            plain = re.sub(r"\(.*\)|\[.*\]", " ", text)
            if "\\" not in text and not self._names.issuperset(re.findall(r"[.#]([\w-]+)", plain)):
                continue  # most rules of a site are for other pages
            with suppress(cssselect.SelectorError, etree.XPathError, ValueError):
                (selector,) = cssselect.parse(text)
                if not selector.pseudo_element:
                    found = self._root.xpath(cssselect.HTMLTranslator().selector_to_xpath(selector))
                    yield from ((element, selector.specificity()) for element in cast("list[Element]", found))


def _parsed(css: Any) -> list[Any]:
    return list(tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True))


def _nested(outer: str, inner: str) -> str:
    pairs = ((parent.strip(), one) for parent in outer.split(",")[:10] for one in inner.split(","))
    return ",".join(one.replace("&", parent) if "&" in one else f"{parent} {one}" for parent, one in pairs)


def _declarations(content: list[Any]) -> list[_Declaration]:
    found = []
    for one in content:
        if one.type == "declaration" and _MAY_HIDE.fullmatch(name := one.lower_name):
            value = tinycss2.serialize(token for token in one.value if token.type != "comment").strip().lower()
            if name == "background":
                found += [(one.important, "background-color", value), (one.important, "background-image", value)]
            elif name == "font":
                size = re.search(r"(?<![\w.])(?:[\d.]+(?:[a-z]+|%)|0\b)", value)
                found.append((one.important, "font-size", size[0] if size else "medium"))
            else:
                found.append((one.important, name, value))
    return found


def _of_attributes(element: Element) -> Iterator[_Declaration]:
    for attribute, name in _ATTRIBUTES.items():
        if value := element.get(attribute, "").strip().lower():
            yield False, name, f"#{value}" if re.fullmatch(r"[0-9a-f]{6}", value) else value
    if element.get("background"):
        yield False, "background-image", "url()"
    if element.tag == "font" and element.get("size"):
        yield False, "font-size", "medium"


def _holds(rule: Any) -> bool:
    condition = tinycss2.serialize(rule.prelude)
    if rule.lower_at_keyword == "media":
        return _applies(condition)
    return rule.lower_at_keyword in ("layer", "supports") and not condition.strip().startswith("not")


def _applies(media: str) -> bool:
    return any(all(map(_is_met, query.split(" and "))) for query in media.lower().split(","))


def _is_met(condition: str) -> bool:
    condition = re.sub(r"\s|device-", "", condition).replace("min-width:", "width>").replace("max-width:", "width<")
    after = [(sign == ">", *length) for sign, *length in re.findall(rf"width([<>])=?{_LENGTH}", condition)]
    before = [(sign == "<", *length) for *length, sign in re.findall(rf"{_LENGTH}([<>])=?width", condition)]
    if limits := after + before:
        return all((int(number) * (16 if em else 1) <= _SCREEN_PIXELS) == is_least for is_least, number, em in limits)
    return condition in _OF_A_DESKTOP
