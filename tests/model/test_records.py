from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from rulecard.model.records import record


@pytest.mark.parametrize("declare", [record, dataclass(frozen=True)], ids=["record", "dataclass"])
def test_a_record_behaves_as_a_frozen_dataclass(declare):
    @declare
    class Base:
        at: int = field(default=0, compare=False, repr=False, kw_only=True)

    @declare
    class Row(Base):
        name: str
        tags: tuple = field(default_factory=tuple)

    row = Row("storm", at=3)
    assert (row.name, row.tags, row.at) == ("storm", (), 3)
    assert repr(row).endswith("Row(name='storm', tags=())")
    assert row == Row("storm") != replace(row, tags=("A",))
    assert hash(row) == hash(Row("storm")) and row != Base()
    with pytest.raises(FrozenInstanceError):
        row.name = "calm"
    with pytest.raises(TypeError):
        Row("storm", (), 3)
