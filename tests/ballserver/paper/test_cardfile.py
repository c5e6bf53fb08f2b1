"""Card files read the same however they were saved, and a wrong one says where it is wrong."""

import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ballserver.paper import cardfile, sheets
from ballserver.paper.cardfile import read_cards
from ballserver.refusal import Refusal
from ballserver.rules.perm import generate

FACES = generate("75-ball", 3, b"card files").faces
SQUARES = {f"{'BINGO'[c]}{r + 1}": 5 * r + c for c in range(5) for r in range(5)}
NOISE = st.lists(st.sampled_from('019,;. "\n\tBé²\0'), max_size=4).map("".join)


def in_rows(first="card", centre="FREE", names=SQUARES, numbers=FACES):
    table = [[first, *names]]
    for number, face in zip(numbers, FACES.values(), strict=True):
        table.append([number, *(face[SQUARES[name]] or centre for name in names)])
    return table if first else [row[1:] for row in table]


def grid(face, centre="FREE SPACE"):
    return [[ball or centre for ball in face[at : at + 5]] for at in range(0, 25, 5)]


def in_grids(between=lambda number: [], centre="FREE SPACE"):
    grids = ([*between(number), *grid(face, centre)] for number, face in FACES.items())
    return [list("BINGO"), *(row for each in grids for row in each)]


def text(table, delimiter=",", end="\n", cell="{}"):
    return "".join(delimiter.join(map(cell.format, row)) + end for row in table)


def workbook(*tables):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for place, table in enumerate(tables):
        sheet = book.create_sheet(f"Part {place + 1}", place)
        for row in table:
            sheet.append(row)
    del book["Sheet"]
    book.save(out)
    return out.getvalue()


def repacked(data, change):
    source, out = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, change(part) if name.endswith("sheet1.xml") else part)
    return out.getvalue()


def refusal(data):
    with pytest.raises(Refusal, match=r"Nothing was imported\.$") as refused:
        read_cards(text(data).encode() if isinstance(data, list) else data)
    return refused.value.message


def changed(table, row, column, value):
    table[row - 1][ord(column) - ord("A")] = value
    return table


LAYOUTS = {
    "rows": in_rows(),
    "id and zero": in_rows("ID", 0),
    "serial and blank": in_rows("Serial No.", ""),
    "across": in_rows(names=sorted(SQUARES, key=SQUARES.get)),
    "no centre": in_rows("", names=[name for name in SQUARES if name != "N3"]),
    "no headings": in_rows()[1:],
    "no headings or centre": in_rows(names=[name for name in SQUARES if name != "N3"])[1:],
    "grids": in_grids(),
    "spaced grids": in_grids(lambda number: [[], ["", ""]], centre=""),
    "headed grids": in_grids(lambda number: [[f"Card #{number}"], list("bingo")])[1:],
    "bare grids": in_grids()[1:],
    "grids with ids": [
        ["id", *"BINGO"],
        *([n if at == 0 else "", *row] for n in FACES for at, row in enumerate(grid(FACES[n]))),
    ],
}
SAVINGS = {
    "plain": lambda t: text(t).encode(),
    "windows": lambda t: text(t, end="\r\n").encode("utf-8-sig"),
    "old mac": lambda t: text(t, end="\r").encode(),
    "semicolons": lambda t: text([["sep=;"], ["Série nº 7"], *t], ";").encode("cp1252"),
    "unicode text": lambda t: text(t, "\t", "\r\n").encode("utf-16"),
    "padded tabs": lambda t: text(t, "\t", cell=" {}").encode(),
    "quoted": lambda t: text(t, cell='"{}"').lower().encode(),
    "titled": lambda t: text([["Spring cards", 2026], [], *t, [], ["Total", 3]]).encode(),
    "indented": lambda t: text([["", *row, "", ""] for row in t]).encode(),
    "decimals": lambda t: text(
        [[f"{c},0" if isinstance(c, int) else c for c in row] for row in t], ";"
    ).encode(),
    "scientific": lambda t: text(
        [[f"{c:.1E}" if isinstance(c, int) else c for c in row] for row in t]
    ).encode(),
    "xlsx": workbook,
    "xlsx of text": lambda t: workbook([["Read me"]], [list(map(str, row)) for row in t]),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_layout_reads_the_same_however_it_was_saved(saving):
    for name, table in LAYOUTS.items():
        assert read_cards(SAVINGS[saving](table)).faces == FACES, name


def test_cards_keep_the_numbers_that_the_supplier_gave_them():
    table = in_rows(numbers=["0907", "1,204", "'15"])
    assert read_cards(text(table, ";").encode()).faces == dict(
        zip((907, 1204, 15), FACES.values(), strict=True)
    )
    captioned = in_grids(lambda number: [[f"Card no. {number + 500}"]])
    assert read_cards(text(captioned).encode()).numbers == [501, 502, 503]


def test_a_workbook_is_read_to_its_last_sheet_and_row_whatever_size_it_states():
    heading, *cards = in_rows()
    data = workbook([heading, *cards[:2]], [heading, cards[2]])
    assert b"A1:Z3" in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert read_cards(repacked(data, lambda xml: xml.replace(b"A1:Z3", b"A1:A1"))).faces == FACES


@pytest.mark.parametrize(
    ("table", "says"),
    [
        (changed(in_rows(), 3, "C", 16), "Row 3, cell C3 holds '16'. Column B takes"),
        (changed(in_rows(), 4, "Z", ""), "Row 4, cell Z4 is empty. Column O takes"),
        (changed(in_rows(), 2, "B", "7.5"), "cell B2 holds '7.5'"),
        (changed(in_rows(), 2, "N", 33), "cell N2 holds '33'. The centre is the free space"),
        (changed(in_rows(), 2, "C", FACES[1][0]), f"cell C2: {FACES[1][0]} is on this card twice"),
        (changed(in_rows(), 4, "A", 1), "Row 4: card 1 is also at row 2"),
        (changed(in_rows(), 3, "A", "1.000"), "cell A3 holds '1.000'. A card's number is"),
        (changed(in_rows(), 3, "A", ""), "cell A3 is empty"),
        (changed(in_rows(), 3, "A", 10**9), "from 1 to 999,999,999"),
        (changed(in_rows(), 1, "A", "batch"), "does 'batch' hold the card numbers?"),
        (changed(in_rows(), 1, "C", "B1"), "cell C1: there is already a column B1"),
        ([row[:-1] for row in in_rows()], "no column O5"),
        ([*in_rows(), [4, *in_rows()[1][1:]]], "Row 5 has the same face as row 2"),
        ([*in_rows(), [4, 9]], "Row 5 is cut short"),
        ([*in_rows(""), ["#REF!"] * 25], "cell A5 holds '#REF!'"),
        (changed(in_grids(), 8, "D", 61), "Row 8, cell D8 holds '61'. Column G takes"),
        (in_grids()[:-1], "Row 12: the grid that starts here stops after 4"),
        (in_grids(lambda n: [["Card 9"]] * (n == 2)), "only some cards have numbers"),
        (in_rows()[:1], "No 75-ball cards"),
    ],
)
def test_a_wrong_card_is_named_by_its_row_and_cell(table, says):
    assert says in refusal(table)
    assert says in refusal(workbook(table))


def test_a_fault_in_a_workbook_of_several_sheets_names_the_sheet():
    assert "Sheet 'Part 2', row 2: card 1 is also at sheet 'Part 1', row 2" in refusal(
        workbook(in_rows(), in_rows())
    )


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "No 75-ball cards"),
        (b"%PDF-1.7", "This is a PDF"),
        (b"\xd0\xcf\x11\xe0", "old xls workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0", "neither text nor a workbook"),
        (workbook(in_rows())[:-40], "damaged"),
        (repacked(workbook(in_rows()), lambda xml: xml[:-200]), "damaged"),
        (repacked(workbook(in_rows()), lambda xml: xml + b" " * 30_000_000), "unpacks to more"),
        (repacked(workbook([]), lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml), "damaged"),
        (b"1," * 20_000, "far too long"),
        (b"note\n" * 1001, "over 1,000 rows hold no card"),
        (b"\n" * 2_000_001, "at most 2,000,000 rows"),
        (b"1," * 101, "over 100 cells"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_no_card_file_is_refused_with_its_cause(data, says):
    assert says in refusal(data)


@pytest.mark.parametrize(
    ("module", "limit", "just_enough"),
    [
        (cardfile, "MAX_CARDS", 3),
        (sheets, "MAX_ROWS", 4),
        (sheets, "MAX_FILE_BYTES", len(text(in_rows()))),
    ],
)
def test_each_limit_holds_to_the_unit(monkeypatch, module, limit, just_enough):
    monkeypatch.setattr(module, limit, just_enough)
    assert read_cards(text(in_rows()).encode()).faces == FACES
    monkeypatch.setattr(module, limit, just_enough - 1)
    assert "at most" in refusal(in_rows())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(LAYOUTS)), st.integers(0, 400), st.integers(0, 9), NOISE)
def test_a_damaged_file_gives_sound_cards_or_a_refusal(layout, at, cut, noise):
    whole = text(LAYOUTS[layout])
    try:
        perm = read_cards((whole[:at] + noise + whole[at + cut :]).encode())
    except Refusal:
        return
    assert len(perm.faces) == len(FACES)
    for face in perm.faces.values():
        assert len(set(face)) == 25
        assert all((ball - 1) // 15 == at % 5 for at, ball in enumerate(face) if at != 12)
