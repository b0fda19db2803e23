import pytest

from sikwu.datasets.batch.listings import read_listing
from sikwu.scoring import InputError

COLUMNS = ("file", "total", "unit")
NEW = {"file": "b.jpg", "total": 136, "unit": "points"}


@pytest.mark.parametrize(
    ("held", "then"),
    [
        pytest.param("file,total\na.jpg,4", "file,total,unit\na.jpg,4,\nb.jpg,136,points\n", id="from 0.2.0"),
        pytest.param(
            "unit,who,Total,file\nfan,Ann,4,a.jpg\n",
            "unit,who,Total,file\nfan,Ann,4,a.jpg\npoints,,136,b.jpg\n",
            id="columns added and moved",
        ),
        pytest.param(
            'file,total\na.jpg,4,"a note,\nof two lines"\n',
            'file,total,,unit\na.jpg,4,"a note,\nof two lines",\nb.jpg,136,,points\n',
            id="a note with no heading",
        ),
        pytest.param(
            "Friday\n\nfile;total;unit\na.jpg;4,0;fan\n",
            "Friday\n\nfile;total;unit\na.jpg;4,0;fan\nb.jpg;136;points\n",
            id="a title and semicolons",
        ),
    ],
)
def test_a_new_row_goes_under_the_headings_as_they_now_are(tmp_path, held, then):
    (tmp_path / "hands.csv").write_text(held, "utf-8-sig")
    listing = read_listing(tmp_path / "hands.csv", COLUMNS)
    assert listing.rows.keys() == {"a.jpg"}
    assert "".join(listing.with_rows([NEW])).replace("\r\n", "\n") == f"\ufeff{then}"


@pytest.mark.parametrize(
    ("held", "cause"),
    [
        (b"file,who\na.jpg,Zo\xeb\n", "Save it as UTF-8"),
        (b"photo,total\na.jpg,4\n", "with a `file`"),
        (b'file,who\na.jpg,"Ann\nb.jpg,Bo\n', "no longer rows"),
    ],
)
def test_a_list_that_cannot_be_added_to_is_refused(tmp_path, held, cause):
    (tmp_path / "hands.csv").write_bytes(held)
    with pytest.raises(InputError, match=cause):
        read_listing(tmp_path / "hands.csv", COLUMNS)
