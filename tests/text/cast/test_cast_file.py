import pytest

from castlink.cast import Person
from castlink.errors import InputError
from castlink.text.cast import read_cast

PEOPLE = (Person("Zoë Holt", ("Keeper", "Zo"), "female"), Person("Oscar", (), "male"))


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "cast.csv"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,aliases,gender\nZoë Holt,Keeper;Zo,female\nOscar,,male\n", "utf-8"),
        ('Cast;;\r\n;;\r\nNAME;Aliases;Gender\r\nZoë Holt;"Keeper; Zo";F\r\n;;\r\nOscar;;M\r\n', "utf-8-sig"),
        ("Sex\tActor\tCharacter\tAKA\nf\tA. Star\tZoë Holt\tKeeper, Zo\nm\tB. Star\tOscar\n", "utf-16"),
        ("sep=;\nname;alias;gender\nZoë Holt;Keeper;f\nzoë holt;Zo;\nOscar;;m\n", "utf-8"),
        ("name,alias 1,alias 2,gender\nZoë Holt,Keeper,Zo,f\nOscar,,,m\n", "utf-8"),
        ("Zoë Holt,Keeper;Zo,female\nOscar,,male\n", "utf-8"),
        ("Zoë Holt;female;Keeper;Zo\rOscar;male\r", "utf-8"),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, text, encoding):
    assert read_cast(saved(tmp_path, text, encoding)).people == PEOPLE


def test_a_name_a_line(tmp_path):
    assert read_cast(saved(tmp_path, "The Point: cast\n\n- Zoë Holt\n  Speaker \n# later\n")).names == [
        "Zoë Holt",
        "Speaker",
    ]


def test_a_shared_alias_is_dropped_with_a_warning(tmp_path, caplog):
    cast = read_cast(saved(tmp_path, "name,aliases\nMr. Holt,Holt\nMrs. Holt,Holt\n"))
    assert cast.find("Holt") is None
    assert "more than one person" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,gender\nOscar,mael\n", "line 2: the gender"),
        ("name,gender\nOscar,m\n\nOscar,f\n", "line 4: Oscar is listed twice"),
        ("name,gender\n,f\n", "line 2: this row has no name"),
        ("name,aliases,gender\nZoë,Keeper,Zo,f\n", "line 2: this row has more cells"),
        ('name,aliases\nZoë,"Keeper\nOscar,Os\n', "line 2: a quotation mark"),
        ("who,gender\nOscar,m\n", 'line 1: no column is headed "name"'),
        ("name,gender\n", "names nobody"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello\n", "not a name"),
        ("PK\x03\x04", "save it as CSV"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_cast(saved(tmp_path, text))
