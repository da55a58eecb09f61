"""Finds what is wrong in a table of settings, and says it in plain words."""

import operator
from collections.abc import Iterator
from typing import Any

from msgspec import inspect

from autograder.course.settings import suggest

_WORDS = {
    float: "a number",
    int: "a whole number",
    str: "text in quotes",
    bool: "true or false",
    list: "a list in [brackets]",
    dict: "a table",
}
_FITTING: dict[type, tuple[type, ...]] = {
    inspect.FloatType: (float, int),
    inspect.IntType: (int,),
    inspect.StrType: (str,),
    inspect.BoolType: (bool,),
    **dict.fromkeys([inspect.ListType, inspect.TupleType, inspect.VarTupleType], (list,)),
    **dict.fromkeys([inspect.DictType, inspect.StructType], (dict,)),
}
_BOUNDS = {">=": "ge", ">": "gt", "<=": "le", "<": "lt"}
_MOVE = "If the name is right, move the line: it belongs to the nearest [heading] above it."
Fault = tuple[tuple[str, ...], str]  # the keys that lead to it, and what to do


def faults(value: Any, kind: Any, place: tuple[str, ...]) -> Iterator[Fault]:
    return _faults_by_type(value, inspect.type_info(kind), place)


def _faults_by_type(value: Any, wanted: Any, place: tuple[str, ...]) -> Iterator[Fault]:
    if type(value) not in (types := _FITTING.get(type(wanted), (type(value),))):
        yield place, f"write {_WORDS[types[0]]}, not {_WORDS.get(type(value), 'a date or time')}."
        return
    match wanted:
        case inspect.UnionType(types=options):
            found = [
                list(_faults_by_type(value, each, place))
                for each in options
                if each != inspect.NoneType()
            ]
            yield from found[0] if all(found) else ()
        case inspect.LiteralType(values=allowed) if value not in allowed:
            yield place, f'"{value}" is not allowed. {suggest(str(value), list(map(str, allowed)))}'
        case inspect.IntType() | inspect.FloatType():
            for sign, name in _BOUNDS.items():
                bound = getattr(wanted, name)
                if bound is not None and not getattr(operator, name)(value, bound):
                    yield place, f"write a number {sign} {bound:.10g}."
        case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
            for each in value:
                yield from _faults_by_type(each, item, place)
        case inspect.TupleType(item_types=items) if len(value) != len(items):
            yield place, f"write a list of {len(items)}, not of {len(value)}."
        case inspect.DictType(value_type=item):
            for key, each in value.items():
                yield from _faults_by_type(each, item, (*place, key))
        case inspect.StructType(fields=fields):
            known = {field.encode_name: field for field in fields}
            for key, each in value.items():
                if key in known:
                    yield from _faults_by_type(each, known[key].type, (*place, key))
                elif wanted.forbid_unknown_fields:
                    yield place, f"there is no setting {key}. {suggest(key, list(known))} {_MOVE}"
            for key in (key for key in known if known[key].required and key not in value):
                yield place, f"{key} is missing. Add {key} = ..."
