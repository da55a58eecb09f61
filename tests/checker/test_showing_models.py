"""How a failure shows a value that a view cannot use."""

from rlcheck.calls import Call, Reply
from rlcheck.cases import Case
from rlcheck.judging.checks import ValueCheck


def test_unusable_values_are_alike_only_if_refused_for_the_same_reason():
    def view(row, case):
        raise ValueError(f"it sums to {sum(row)}")

    check = ValueCheck(Call("plan", {}), Case(), view)
    assert check.resembles(Reply([2, 0]), Reply([1, 1]))
    assert not check.resembles(Reply([2, 0]), Reply([0, 0]))
