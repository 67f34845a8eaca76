"""The namespaces, elements and attributes that are written back. None of them holds free text."""

import re
from collections.abc import Iterable

from lxml import etree

Element = etree._Element

_OPEN_XML = "http://schemas.openxmlformats.org"
_WORD_2010 = "http://schemas.microsoft.com/office/word/2010"
NAMESPACES = {
    "w": f"{_OPEN_XML}/wordprocessingml/2006/main",
    "r": f"{_OPEN_XML}/officeDocument/2006/relationships",
    "m": f"{_OPEN_XML}/officeDocument/2006/math",
    "mc": f"{_OPEN_XML}/markup-compatibility/2006",
    "a": f"{_OPEN_XML}/drawingml/2006/main",
    "wp": f"{_OPEN_XML}/drawingml/2006/wordprocessingDrawing",
    "wps": f"{_WORD_2010}/wordprocessingShape",
    "wpg": f"{_WORD_2010}/wordprocessingGroup",
    "wpc": f"{_WORD_2010}/wordprocessingCanvas",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
    "w10": "urn:schemas-microsoft-com:office:word",
}
_PREFIXES = {uri: prefix for prefix, uri in NAMESPACES.items()} | {"http://www.w3.org/XML/1998/namespace": "xml"}
DECLARATIONS = "".join(f' xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
SHAPES = {NAMESPACES[prefix] for prefix in ("wps", "wpg", "wpc")}


def qualified(name: str) -> str:
    """lxml's spelling of a name such as w:p."""
    prefix, local = name.split(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


def prefixed(name: object) -> str:
    """The reverse. A name from another namespace is in none of the lists."""
    uri, _, local = str(name).removeprefix("{").rpartition("}")
    return f"{_PREFIXES.get(uri, '?')}:{local}" if uri else local


def find(holder: Element, path: str) -> Element | None:
    return holder.find(path, NAMESPACES)


def first(holders: Iterable[Element], path: str) -> Element | None:
    return next((found for holder in holders if (found := find(holder, path)) is not None), None)


def value(setting: Element | None, name: str = "w:val") -> str:
    return "" if setting is None else setting.get(qualified(name), "")


def is_on(setting: Element | None) -> bool:
    return setting is not None and value(setting) not in ("0", "false", "off")


def _names(prefix: str, text: str) -> set[str]:
    return {f"{prefix}:{name}" for name in text.split()}


_STRUCTURE = """
    document body hdr ftr footnotes footnote endnotes endnote comments comment p r tbl tr tc hyperlink fldSimple fldChar
    ins del moveFrom moveTo moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd bookmarkStart
    bookmarkEnd commentRangeStart commentRangeEnd commentReference annotationRef footnoteReference endnoteReference
    footnoteRef endnoteRef separator continuationSeparator tab ptab br cr softHyphen sym pgNum drawing pict txbxContent
    ruby rubyPr rubyAlign hps hpsRaise hpsBaseText lid rt rubyBase dir bdo background
    rPrChange pPrChange sectPrChange tblPrChange tblPrExChange trPrChange tcPrChange tblGridChange cellIns cellDel
"""
_FORMATTING = """
    rPr rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid vanish
    webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em lang
    eastAsianLayout specVanish oMath
    pPr pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr ilvl numId suppressLineNumbers pBdr top
    left bottom right start end between bar tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct
    autoSpaceDE autoSpaceDN bidi adjustRightInd ind contextualSpacing mirrorIndents suppressOverlap jc textDirection
    textAlignment textboxTightWrap outlineLvl cnfStyle
    tblPr tblPrEx tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW tblCellSpacing
    tblInd tblBorders insideH insideV tl2br tr2bl tblLayout tblCellMar tblLook tblCaption tblDescription tblGrid gridCol
    trPr gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader hidden tcPr tcW gridSpan hMerge vMerge
    tcBorders noWrap tcMar tcFitText vAlign hideMark
    sectPr headerReference footerReference footnotePr endnotePr pos numFmt numStart numRestart type pgSz pgMar pgBorders
    lnNumType pgNumType cols col formProt noEndnote titlePg rtlGutter docGrid
    styles docDefaults rPrDefault pPrDefault style name basedOn next link autoRedefine uiPriority semiHidden
    unhideWhenUsed qFormat tblStylePr
    numbering abstractNum multiLevelType styleLink numStyleLink lvl lvlRestart isLgl suff lvlText lvlJc num
    abstractNumId lvlOverride startOverride
"""
_SETTINGS = """
    settings zoom displayBackgroundShape mirrorMargins gutterAtTop trackRevisions defaultTabStop autoHyphenation
    hyphenationZone evenAndOddHeaders characterSpacingControl compat compatSetting themeFontLang clrSchemeMapping
"""
_DRAWING = """
    graphic graphicData xfrm off ext chOff chExt prstGeom avLst noFill solidFill gradFill gsLst gs lin path fillToRect
    srgbClr schemeClr sysClr prstClr scrgbClr alpha lumMod lumOff satMod shade tint ln prstDash round bevel miter
    headEnd tailEnd noAutofit normAutofit spAutoFit lnRef fillRef effectRef fontRef effectLst outerShdw
    theme themeElements clrScheme dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink
    fontScheme majorFont minorFont latin ea cs fmtScheme fillStyleLst lnStyleLst effectStyleLst effectStyle
    bgFillStyleLst
"""
_PLACEMENT = """
    inline anchor simplePos positionH positionV posOffset align extent effectExtent wrapNone wrapSquare wrapTight
    wrapThrough wrapTopAndBottom wrapPolygon start lineTo docPr cNvGraphicFramePr
"""
_MATH = """
    oMathPara oMathParaPr jc oMath r rPr sty scr nor e f fPr type num den sSub sSup sSubSup sPre sub sup rad radPr deg
    degHide d dPr begChr sepChr endChr nary naryPr chr limLoc subHide supHide func fName acc accPr bar barPr pos box
    borderBox groupChr groupChrPr limLow limUpp lim m mr eqArr
"""
ELEMENTS = frozenset(
    _names("w", _STRUCTURE + _FORMATTING + _SETTINGS)
    | _names("a", _DRAWING)
    | _names("wp", _PLACEMENT)
    | _names("m", _MATH)
    | _names("wps", "wsp cNvPr cNvSpPr cNvCnPr spPr style txbx linkedTxbx bodyPr")
    | _names("wpg", "wgp grpSp cNvPr cNvGrpSpPr grpSpPr")
    | _names("wpc", "wpc bg whole")
    | _names("v", "group shape shapetype rect roundrect oval line textbox textpath fill stroke path formulas f")
    | _names("w10", "wrap anchorlock")
)
WRAPPERS = frozenset(_names("w", "sdt sdtContent smartTag customXml"))
"""Their content stays. They themselves hold a second copy of it, or say what it means."""
TEXTS = frozenset(("w:t", "w:delText", "m:t"))

_WORD_ATTRIBUTES = """
    val id type w h x y sz space shadow frame color fill themeColor themeTint themeShade themeFill themeFillTint
    themeFillShade asciiTheme hAnsiTheme eastAsiaTheme cstheme hint eastAsia bidi char combine combineBrackets vert
    vertCompress before after beforeLines afterLines beforeAutospacing afterAutospacing line lineRule left right start
    end top bottom leftChars rightChars startChars endChars hanging hangingChars firstLine firstLineChars pos leader
    clear alignment relativeTo dropCap lines vSpace hSpace wrap hAnchor vAnchor xAlign yAlign hRule anchorLock firstRow
    lastRow firstColumn lastColumn noHBand noVBand oddVBand evenVBand oddHBand evenHBand firstRowFirstColumn
    firstRowLastColumn lastRowFirstColumn lastRowLastColumn leftFromText rightFromText topFromText bottomFromText
    vertAnchor horzAnchor tblpX tblpY tblpXSpec tblpYSpec colFirst colLast orient code header footer gutter zOrder
    display offsetFrom countBy distance restart fmt chapStyle chapSep equalWidth num sep linePitch charSpace default
    customStyle abstractNumId numId ilvl tentative null percent name uri bg1 t1 bg2 t2 accent1 accent2 accent3 accent4
    accent5 accent6 hyperlink followedHyperlink fldCharType dirty fldLock history customMarkFollows
"""
_DRAWING_ATTRIBUTES = """
    id val type uri x y cx cy l t r g b w rot flip flipH flipV prst lastClr pos ang scaled rotWithShape path cap cmpd
    algn lim len idx blurRad dist dir sx sy kx ky fontScale lnSpcReduction distT distB distL distR simplePos
    relativeHeight behindDoc locked layoutInCell allowOverlap hidden relativeFrom wrapText edited txBox bwMode vert wrap
    lIns tIns rIns bIns anchor anchorCtr numCol spcCol rtlCol upright compatLnSpc vertOverflow horzOverflow
    spcFirstLastPara fromWordArt forceAA seq pitchFamily charset
    coordsize coordorigin fillcolor strokecolor strokeweight filled stroked opacity color color2 on adj eqn from to
    arcsize inset insetpen joinstyle endcap dashstyle linestyle weight startarrow endarrow angle focus fitshape fitpath
    trim textpathok gradientshapeok arrowok fillok anchorx anchory side
"""
ATTRIBUTES = frozenset(
    _names("w", _WORD_ATTRIBUTES)
    | _names("o", "spt allowincell allowoverlap connecttype oned hr hralign hrstd hrpct hrnoshade")
    | {*_DRAWING_ATTRIBUTES.split(), "m:val", "xml:space"}
)
"""The shape of a value does not show it harmless: a picture's o:title may be one word, and that a surname."""
# A keyword of the schema, a measure, a colour, a language, or a set of flags.
PLAIN_VALUE = re.compile(
    r"|[a-z][a-zA-Z0-9]{0,44}|-?\d{1,10}(?:\.\d{1,17})?(?:%|[a-z]{1,2})?|#?[\dA-Fa-f]{2,8}|[01]{12}|[^\w\s<>&\"]"
    r"|[a-z]{2,3}(?:-[A-Z][a-z]{3})?-[A-Z]{2}|[A-Z]{1,8}|(?:(?:-?[\d.]{1,10}[a-z]{0,2})?,){1,3}(?:-?[\d.]{1,10}[a-z]{0,2})?"
    r"|#?_x0000_t\d{1,3}|http://schemas\.microsoft\.com/office/word"
)
SHAPE_FORMULA = re.compile(r"(?:val|sum|prod|mid|if) [-\d@#a-z ]{1,40}|[-\d@,mlxe]{1,80}")
SHAPE_STYLE = re.compile(
    r"(?:position|left|top|width|height|z-index|rotation|visibility|font-size|v-text-anchor|margin-[a-z]+|mso-[a-z-]+)"
    r":(?:-?[\d.]{1,20}[a-z%]{0,2}|[a-z-]{1,24})"
)

_STYLE_WORDS = """
    accent address anchor annotation balloon bibliography block body book bottom bullet bullets caption cell char
    character characters closing code colorful comment contents continue dark date default document emphasis endnote
    envelope equation figure figures first followed font footer footnote frame grid header heading html hyperlink
    illustration indent index intense internet left light line link list macro map medium no normal note number
    numbering of page paragraph placeholder plain preformatted quotations quote reference return revision right
    salutation shading signature spacing standard strong style subject subtitle subtle symbols table text title toa
    toc top visited web and
"""
STYLE_WORDS = frozenset(_STYLE_WORDS.split())
