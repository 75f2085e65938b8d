"""Cuts www/math.woff2 out of Latin Modern Math. Its argument is the path of latinmodern-math.otf."""

import string
import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

NAME = "Prior Explorer Math"  # the licence asks that a derived font be renamed
UPRIGHT = string.ascii_letters + string.digits + " !()*+,./=[]|·×Γ―−∑√∝∞∣∫⋅\u00a0\u0305"
# Browsers set a variable in these.
ITALIC = "ℎ𝛤𝛼𝛽𝛿𝜃𝜆𝜇𝜋𝜌𝜎𝜏" + "".join(map(chr, range(ord("𝐴"), ord("𝑧") + 1)))

font = TTFont(sys.argv[1], recalcTimestamp=False)
cutter = subset.Subsetter(subset.Options(layout_features=["ssty"], hinting=False, desubroutinize=True))
cutter.populate(text=UPRIGHT + ITALIC + "αβδθλμπρστ")
cutter.subset(font)

joined = NAME.replace(" ", "")
for record in font["name"].names:
    record.string = {1: NAME, 3: joined, 4: NAME, 6: joined, 16: NAME}.get(record.nameID, record.string)
outlines = font["CFF "].cff
outlines.fontNames = [joined]
outlines[0].FullName = outlines[0].FamilyName = NAME
font.flavor = "woff2"
font.save(Path(__file__).resolve().parent.parent / "www" / "math.woff2")
