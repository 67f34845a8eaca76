"""Decoding, normalizing and searching text, and the words of each language.

Each line imports only the lines above it:

    encodings, files, escape     bytes to text, and text to a terminal
    languages/, normalization    word lists as data; the forms in which text is read and compared
    view, search, grounding      normalized text with its offsets; finding values in it
    patterns                     the regex recognizer that most rules are
    local_rules                  recognizers that hold in one language only
    name_words                   the titles, particles and suffixes of all languages
    numerals                     numbers that are written out
    ages, years, regions         reading an age, a year, a state or a ZIP code from a value
    public_people/, public_urls  the names and the addresses that point to nobody private
    exemptions                   the values that a policy lets stand
    log_lines                    the timestamps of a log
    cues/                        phrases that announce a value
    spans/                       corrections to a model's spans
"""
