"""The tags, attributes and style properties that are written back."""

import re

from tinycss2.color3 import parse_color


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INLINE = words("""
    a abbr acronym b bdi bdo big cite code data dfn em font i ins kbd mark nobr q ruby s samp small span strike strong
    sub sup time tt u var wbr del
""")
CELLS = words("td th")
TAGS = (
    INLINE
    | CELLS
    | words("""
    address area article aside audio base blockquote body br button caption center col colgroup datalist dd details
    dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr
    html iframe img input label legend li link main map menu meta meter nav noframes noscript ol optgroup option output
    p picture pre progress rp rt search section select source style summary table tbody template textarea tfoot thead
    title tr track ul video
""")
)

LINKS = words("action background cite formaction href longdesc ping poster src srcset usemap itemid")
NAMES = words("class id for form headers list name aria-labelledby aria-describedby aria-controls")
"""Their words may recur in a style sheet or in a link, and are replaced alike everywhere."""
LAYOUT = words("""
    align alink autocomplete autofocus autoplay bgcolor border cellpadding cellspacing checked clear color cols colspan
    compact controls coords crossorigin decoding dir disabled draggable enctype frameborder height hidden hreflang
    hspace http-equiv itemscope kind lang link loading loop marginheight marginwidth maxlength method minlength multiple
    muted noshade novalidate nowrap open readonly rel required reversed role rows rowspan scope scrolling selected shape
    size span spellcheck srclang start tabindex target text translate type valign vlink vspace width wrap xml:lang
""")
"""Keywords and measures. A value of another shape is read as text."""
TEXTS = words("""
    abbr accept alt content datetime download itemprop itemtype label max media min pattern placeholder property sizes
    step summary title value
""")
OWN_ATTRIBUTE = re.compile(r"(?:data|aria)(?:-[a-z]{1,24}){1,5}")

STYLE_PROPERTY = re.compile(
    r"(?:-(?:webkit|moz|ms)-)?(?:align|aspect|background|border|bottom|box|break|caption|clear|color|column|columns"
    r"|cursor|direction|display|empty|flex|float|font|gap|grid|height|hyphens|inset|justify|left|letter|line|list|margin"
    r"|max|min|object|opacity|order|orphans|outline|overflow|padding|page|place|position|right|row|table|text|top"
    r"|transform|vertical|visibility|white|widows|width|word|writing|z)(?:-[a-z]{1,12}){0,4}"
)
STYLE_FUNCTIONS = words("""
    calc clamp hsl hsla is linear-gradient max min minmax not nth-child nth-last-child nth-of-type radial-gradient
    repeat rgb rgba rotate scale translate translatex translatey var where
""")
_KEYWORDS = words("""
    absolute active after all alpha alternate and anonymous anywhere application apply area async auto avoid banner
    baseline before between blank block bold bolder both bottom box border break button capitalize caption cell center
    checkbox checked child circle clip col colgroup collapse color column compatible complementary contain content
    contentinfo contents cover css current currentcolor dashed data date decimal default dialog disabled disc doc dotted
    double eager ellipsis email empty end even false file first fit fixed flex focus form get grid group hidden hover
    html icon image important index infinite inherit initial inline inset inside italic item javascript justify
    landscape large larger last lazy left letter light line link list lower lowercase ltr main max medium menu middle
    min multipart multiple n navigation next no nofollow none noopener noreferrer normal not note nowrap number odd of
    off on only open outset outside overline page parent password placeholder plain pointer portrait post pre prev
    presentation print radio readonly rect refresh region relative repeat required reset reverse right roman root row
    rtl screen scroll search selected self separate shortcut small smaller solid space square start static sticky
    stretch stylesheet sub submit super table tel text thin thick through to top transparent true type ua underline
    unset upper uppercase url visible visited webkit moz ms width height word wrap x xx yes
""")


def is_keyword(value: str) -> bool:
    """Any other word may be a name, wherever it stands, and is read as text."""
    parts = filter(None, re.split(r"[ /_-]", value.lower()))
    return all(word in _KEYWORDS or word in TAGS or (word.isalpha() and parse_color(word)) for word in parts)
