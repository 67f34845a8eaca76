"""The check boxes and lists of Word's older forms, which keep their answers in settings instead of text."""

from lxml import etree

from leakgauge.formats.documents.word.package import Element
from leakgauge.formats.documents.word.styles import find, is_on, value
from leakgauge.formats.documents.word.vocabulary import NAMESPACES, qualified


def spell_out_answers(root: Element) -> None:
    for settings in list(root.iter(qualified("w:ffData"))):
        field = settings.getparent()
        if field is not None and (answer := _answer(settings)):
            text = etree.Element(qualified("w:t"))
            text.text = answer
            field.addprevious(text)


def _answer(settings: Element) -> str:
    if (box := find(settings, "w:checkBox")) is not None:
        return "☒" if is_on(_chosen(box, "w:checked")) else "☐"
    if (choices := find(settings, "w:ddList")) is not None:
        entries = {str(number): value(one) for number, one in enumerate(choices.findall("w:listEntry", NAMESPACES))}
        return entries.get(value(_chosen(choices, "w:result")) or "0", "")
    return ""


def _chosen(control: Element, name: str) -> Element | None:
    chosen = find(control, name)
    return find(control, "w:default") if chosen is None else chosen
