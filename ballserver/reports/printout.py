"""A report as a PDF to sign and file. No text in it is ever read as markup."""

import io
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from reportlab import platypus
from reportlab.lib.colors import Color, HexColor, black
from reportlab.lib.pagesizes import landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph, Spacer

from ballserver.paper.press import PRESS, page_size, roboto
from ballserver.refusal import Refusal
from ballserver.reports.document import Report, Table

MOST_ROWS = 20_000

# Lengths are in points.
_MARGIN, _PADDING, _SIZE, _WIDEST = 36.0, 4.0, 8.0, 190.0
_FACTS_ACROSS = 5
_BLOCK_ROWS = 300
"""ReportLab lays a table out again for every page, so a long one is given to it in blocks."""
_GREY, _RULE, _BAND = HexColor("#555555"), HexColor("#c8c8c8"), HexColor("#eeeeee")
_GOOD, _BAD = HexColor("#14532d"), HexColor("#b00020")


def to_pdf(report: Report, page: str) -> bytes:
    if sum(len(table.rows) for table in report.tables) > MOST_ROWS:
        fix = "Take it as CSV, or choose a shorter period."
        raise Refusal("limit", f"This report has over {MOST_ROWS:,} rows for one PDF. {fix}")
    out, size = io.BytesIO(), landscape(page_size(page))
    width = size[0] - 2 * _MARGIN

    def footer(canvas: Canvas, _: object) -> None:
        text = roboto("Regular").spelled(f"{report.hall} · {report.title} · {report.covers}")
        canvas.setFillColor(_GREY)
        canvas.setFont(roboto("Regular").name, roboto("Regular").fitted(text, 7, width - 40))
        canvas.drawString(_MARGIN, 22, text)
        canvas.drawRightString(size[0] - _MARGIN, 22, f"Page {canvas.getPageNumber()}")

    with PRESS:
        frame = platypus.Frame(_MARGIN, _MARGIN, width, size[1] - 2 * _MARGIN, 0, 0, 0, 0)
        platypus.BaseDocTemplate(
            out,
            pagesize=size,
            pageTemplates=[platypus.PageTemplate(frames=[frame], onPage=footer)],
            title=f"{report.title}: {report.covers}",
            author=report.hall,
            creator="Hardway",
        ).build(list(_story(report, width)))
    return out.getvalue()


def _story(report: Report, width: float) -> Iterator[Flowable]:
    yield _text(report.title, 18, "Bold")
    yield _text(f"{report.hall} · {report.covers}", 10, colour=_GREY)
    yield Spacer(0, 6)
    yield _text(report.verdict, 10, "Bold", _GOOD if report.balanced else _BAD)
    yield Spacer(0, 6)
    facts = [[_text(f.label, 7, colour=_GREY), _text(f.shown, 10, "Bold")] for f in report.facts]
    for at in range(0, len(facts), _FACTS_ACROSS):
        row = facts[at : at + _FACTS_ACROSS]
        style = [("LEFTPADDING", (0, 0), (-1, -1), 0), ("VALIGN", (0, 0), (-1, -1), "TOP")]
        yield platypus.Table([row], width / _FACTS_ACROSS, style=style, hAlign="LEFT")
    for table in report.tables[:-1]:
        yield platypus.CondPageBreak(80)
        yield from _section(table, width)
    # Nobody should sign a page with no figures on it.
    signatures = [_signature(role, width) for role in report.sign_offs]
    yield platypus.KeepTogether([*_section(report.tables[-1], width * 0.6), *signatures])


def _section(table: Table, width: float) -> Iterator[Flowable]:
    yield Spacer(0, 10)
    yield _text(table.title, 11, "Bold")
    if not table.rows:
        yield _text("None.", _SIZE, colour=_GREY)
        return
    if table.note:
        yield _text(table.note, 7, colour=_GREY)
    yield Spacer(0, 3)
    rows = [
        [column.show(cell) for column, cell in zip(table.columns, row, strict=True)]
        for row in (*table.rows, *filter(None, [table.totals]))
    ]
    widths, size = _widths(table, rows, width)
    for at in range(0, len(rows), _BLOCK_ROWS):
        totalled = bool(table.totals) and at + _BLOCK_ROWS >= len(rows)
        yield _grid(table, rows[at : at + _BLOCK_ROWS], widths, size, totalled)


def _widths(table: Table, rows: list[list[str]], width: float) -> tuple[list[float], float]:
    """The columns' widths and the type size. Long text wraps, and a figure never does."""
    bold, least, most = roboto("Bold"), list[float](), list[float]()
    for at, column in enumerate(table.columns):
        cells = {bold.spelled(row[at]) for row in rows}
        words = {word for text in (*cells, column.title) for word in text.split()}
        for widths, texts in ((least, words), (most, {*cells, column.title})):
            longest = max(bold.width(text, _SIZE) for text in texts)
            widths.append(min(longest, _WIDEST) + 2 * _PADDING + 2)
    if sum(most) <= width:
        return [each * width / sum(most) for each in most], _SIZE
    if sum(least) >= width:
        return [each * width / sum(least) for each in least], _SIZE * width / sum(least) * 0.9
    share = (width - sum(least)) / (sum(most) - sum(least))
    return [low + (high - low) * share for low, high in zip(least, most, strict=True)], _SIZE


def _grid(
    table: Table, rows: list[list[str]], widths: Sequence[float], size: float, totalled: bool
) -> Flowable:
    plain, columns = roboto("Regular"), table.columns

    def cell(text: str, width: float) -> str | Paragraph:
        """A plain string is drawn as it is, and far sooner than a paragraph."""
        spelled = plain.spelled(text)
        return spelled if plain.width(spelled, size) <= width - 2 * _PADDING else _text(text, size)

    headings = [_text(column.title, size, "Bold", right=column.numeric) for column in columns]
    body = [[cell(text, width) for text, width in zip(row, widths, strict=True)] for row in rows]
    grid = platypus.Table([headings, *body], widths, repeatRows=1, hAlign="LEFT")
    whole, last = ((0, 0), (-1, -1)), ((0, len(rows)), (-1, len(rows)))
    grid.setStyle(
        [
            ("FONT", *whole, plain.name, size),
            ("VALIGN", *whole, "TOP"),
            ("LEFTPADDING", *whole, _PADDING),
            ("RIGHTPADDING", *whole, _PADDING),
            ("TOPPADDING", *whole, 2),
            ("BOTTOMPADDING", *whole, 2),
            ("LINEBELOW", *whole, 0.3, _RULE),
            ("BACKGROUND", (0, 0), (-1, 0), _BAND),
            *(("ALIGN", (at, 0), (at, -1), "RIGHT") for at, c in enumerate(columns) if c.numeric),
        ]
    )
    if totalled:
        grid.setStyle(
            [("FONT", *last, roboto("Bold").name, size), ("LINEABOVE", *last, 0.8, black)]
        )
    return grid


def _signature(role: str, width: float) -> Flowable:
    labels = [_text(label, 7, colour=_GREY) for label in (f"{role}: name", "Signature", "Date")]
    style = platypus.TableStyle(
        [("LINEBELOW", (0, 0), (-1, 0), 0.5, black), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
    )
    widths = [width * share for share in (0.3, 0.35, 0.15)]
    return platypus.Table([[""] * 3, labels], widths, [26, 12], style=style, hAlign="LEFT")


def _text(
    text: str, size: float, weight: str = "Regular", colour: Color = black, right: bool = False
) -> Paragraph:
    typeface = roboto(weight)
    style = ParagraphStyle(
        "text",
        fontName=typeface.name,
        fontSize=size,
        leading=size * 1.25,
        textColor=colour,
        alignment=2 if right else 0,
    )
    return Paragraph(escape(typeface.spelled(text)), style)
