"""Praat's backslash spellings of phonetic symbols and accented letters."""

import re

from l2bench.tables.table import clean_label

# Each entry is the two characters after the backslash, and then the symbol.
_ENTRIES = """
'1ˈ '2ˌ '^́ +v̟ -^̄ -v̠ .fˑ 0^̊ 0v̥ 3v̹ 9-ʢ 9eʕ :^̈ :fː :v̤ ?-ʡ ?gʔ A"Ä A'Á A;Ą A^Â A`À AeÆ AoÅ
A~Ã C'Ć C,Ç C<Č D-Đ D<Ď Dv̻ E"Ë E'É E;Ę E<Ě E^Ê E`È G<Ǧ G^ʛ I"Ï I'Í I^Î I`Ì L/Ł N'Ń N<Ň N^̆ Nv̪
N~Ñ O"Ö O'Ó O.ʘ O/Ø O:Ő O^Ô O`Ò Oeɶ O~Õ R<Ř S'Ś S<Š T(̘ T)̙ T<Ť T^̝ ThÞ Tv̞ U"Ü U'Ú U:Ű U^Û U`Ù
UoŮ Uv̺ Y"Ÿ Y'Ý Z!Ż Z'Ź Z<Ž ^9ˁ ^?ˀ ^Gᶭ ^Hʱ ^Mᵚ ^Nᵑ ^Yᶣ ^^̂ ^fᶠ ^gˠ ^hʰ ^jʲ ^lˡ ^mᵐ ^nⁿ ^sˢ ^wʷ
^xˣ ^yʸ _u‿ `^̀ a"ä a'á a;ą a^â a`à abɒ aeæ aoå apʼ asɑ atɐ ayɒ a~ã b^ɓ bcʙ beβ bfβ c'ć c,ç c<č
ccɕ cfχ ciχ cn̚ ctɔ cv̜ d-đ d.ɖ d<ď d^ɗ dhð e"ë e'é e-ɘ e;ę e<ě e^ê e`è efɛ erɜ f.ɽ fdƒ ffɸ fhɾ
g<ǧ g^ɠ gcɢ gfɣ gsɡ h-ħ h^ɦ hcʜ hjɧ hr˞ hsʊ htɥ i"ï i'í i-ɨ i^î i`ì icɪ idɿ irʅ j-ɟ j^ʄ jcʝ kbɞ
l-ɬ l.ɭ l/ł lcʟ li͡ lzɮ l~ɫ mjɱ mlɰ mtɯ n'ń n.ɳ n<ň ncɴ ngŋ njɲ nv̯ n~ñ o"ö o'ó o-ɵ o/ø o:ő o^ô
o`ò oeœ o~õ r.ɻ r<ř rcʀ rhɤ riʁ rlɺ rtɹ s'ś s.ʂ s<š shʃ srɚ ssß swə t.ʈ t<ť tSʧ teθ tfθ thþ tsʦ
u"ü u'ú u-ʉ u:ű u^û u`ù uoů v^̌ vsʋ vtʌ wtʍ y"ÿ y'ý ycʏ ytʎ z!ż z'ź z.ʐ z<ž zcʑ zhʒ |-ǂ |1ǀ |2ǁ
|v̩ ~<̴ ~^̃ ~v̰
"""
SYMBOLS = {"\\" + entry[:2]: entry[2] for entry in _ENTRIES.split()}


def from_trigraphs(label: str) -> str:
    """Any other backslash stays, for X-SAMPA has them too."""
    return clean_label(re.sub(r"\\[^\\]{2}", lambda match: SYMBOLS.get(match[0], match[0]), label))
