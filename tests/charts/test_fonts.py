"""Names in scripts that matplotlib's own font lacks. The only fonts installed are those built here."""

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager, get_data_path
from matplotlib.figure import Figure

import explorer
from explorer.base.errors import MissingFontWarning


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    own = [entry for entry in font_manager.fontManager.ttflist if entry.fname.startswith(get_data_path())]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, tmp_path.glob("*.?tf"))))
    yield tmp_path
    font_manager.fontManager._findfont_cached.cache_clear()


def install(path, characters):
    is_truetype, glyphs = path.suffix == ".ttf", [".notdef", "wedge"]
    pen = TTGlyphPen(None) if is_truetype else T2CharStringPen(1000, None)
    pen.moveTo((0, 0)), pen.lineTo((450, 800)), pen.lineTo((900, 0)), pen.closePath()
    builder = FontBuilder(1000, isTTF=is_truetype)
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "wedge"))
    if is_truetype:
        builder.setupGlyf(dict.fromkeys(glyphs, pen.glyph()))
    else:
        builder.setupCFF(path.stem, {}, dict.fromkeys(glyphs, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    builder.setupOS2(), builder.setupPost()
    builder.save(path)


@pytest.fixture
def export(run, folder):
    def export(name, format):
        code, _, said = run("export", f"name={name}", "--format", format, "--output", folder / "figure")
        assert code == 0
        return (folder / "figure").read_bytes(), said

    return export


@pytest.mark.parametrize("format", ["png", "pdf"])
@pytest.mark.slow
def test_the_advice_names_the_characters_and_works(export, folder, format):
    boxes, said = export("生存 दर rate", format)
    assert "in place of 生 存 द र (CJK, Devanagari)," in said and "SVG" in said and "install a font" in said
    install(folder / "Han.ttf", "生存")
    (folder / "Damaged.ttf").write_text("not a font")
    assert "in place of द र (" in export("生存 दर rate", format)[1]
    install(folder / "Indic.ttf", "दर")
    figure, said = export("生存 दर rate", format)
    assert said == "" and figure != boxes
    assert format == "png" or (b"+Han" in figure and b"+Indic" in figure and b"LastResort" not in figure)


def test_postscript_outlines_are_not_passed_off_as_truetype(export, folder):
    install(folder / "Han.otf", "生存")
    figure, said = export("生存", "pdf")
    assert said == "" and b"/Type3" in figure and b"/FontFile2" not in figure
    assert b"/FontFile2" in export("survival", "pdf")[0]


def test_what_needs_no_further_font(export):
    assert export("выживание επιβίωση البقاء", "png")[1] == ""
    figure, said = export("生存", "svg")
    assert said == "" and "生存" in figure.decode()
    assert export("生存", "html")[1] == ""


@pytest.mark.filterwarnings("error:Glyph")
def test_plotting_from_python(folder):
    with pytest.warns(MissingFontWarning, match="生 存"):
        explorer.plot("name=生存", Figure().subplots())
    install(folder / "Han.ttf", "生存")
    explorer.plot("name=生存", Figure().subplots()).figure.savefig(folder / "figure.png")
