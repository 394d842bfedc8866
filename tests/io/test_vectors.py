import numpy as np
import pandas as pd
import pytest

from nonet.errors import InputError
from nonet.io.vectors import read_vectors

TABLE = pd.DataFrame([[0.5, -1, 2], [1e-3, 0, 4], [3, 2, 1]], ["TP53", "NA", "7157"], dtype="f4")
NAMED = TABLE.rename_axis("gene").reset_index()


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", TABLE.to_csv),
        ("a.csv", NAMED.to_csv),
        ("a.csv", lambda path: NAMED.to_csv(path, index=False, sep=";", decimal=",")),
        ("a.tsv", lambda path: TABLE.to_csv(path, sep="\t", header=False)),
        ("a.txt", lambda path: TABLE.add_prefix("PC").to_csv(path, sep=" ", index_label=False)),
        ("a.emb", lambda path: path.write_text("3 3\n" + TABLE.to_csv(sep=" ", header=False))),
        ("a.parquet", TABLE.add_prefix("d").to_parquet),
        ("a.parquet", pd.DataFrame({"v": list(TABLE.to_numpy()), "id": TABLE.index}).to_parquet),
        ("a.npz", lambda path: np.savez(path, x=TABLE, names=TABLE.index.to_numpy(str))),
        ("a.npz", lambda path: np.savez(path, **dict(TABLE.iterrows()))),
    ],
)
def test_every_form_gives_the_same_vectors(tmp_path, name, write):
    write(tmp_path / name)
    vectors = read_vectors(tmp_path / name)
    assert vectors.index.tolist() == ["7157", "NA", "TP53"]
    assert np.array_equal(vectors, TABLE.sort_index())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,1,2\nA,3,4\n", "A has two vectors"),
        ("A,1,2\nB,3\n", "B has a missing"),
        ("A,1,2\nB,3,x\n", "line 2: `x`"),
        ("0.5,1.5\n2.5,1\n", "no names"),
    ],
)
def test_bad_vectors(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "a.csv")


@pytest.mark.parametrize("heading", [",x,y,z", "mine,0,1,2"])
def test_headings_are_neither_nodes_nor_names(tmp_path, heading):
    (tmp_path / "v.csv").write_text(f"{heading}\nA1,0.5,1,2\nB1,1.5,3,4\n")
    vectors = read_vectors(tmp_path / "v.csv")
    assert vectors.T.to_dict("list") == {"A1": [0.5, 1, 2], "B1": [1.5, 3, 4]}
