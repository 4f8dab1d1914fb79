"""Gives every entry one shape, a map whose components stand under their names, and folds it back into its own."""

from collections.abc import Iterable, Iterator

from ....core.edits.relabelling import UniqueNames, without_number
from ....core.project.layouts import ANY_KEY, Components, Container
from ....core.values import Raw, RawMap, same_value
from ...syntax import Edited
from ..editing import in_order_of, members, value_at, with_value, without_key
from .ids import key_like

WRAPPER = "(wrapper)"
"""Holds the key that wraps an entry, where that may be any. Keys in brackets aren't the file's."""


def wrapper_of(item: Raw, inside: str) -> str | None:
    """Return the key under which an item of a container has its entry, if it is wrapped."""
    key = next(iter(item)) if inside == ANY_KEY and len(item) == 1 else inside
    return key if key and isinstance(item.get(key), dict) else None


def unfolded(item: RawMap, container: Container) -> RawMap:
    wrapper = wrapper_of(item, container.inside)
    data = item[wrapper] if wrapper else item
    if wrapper and container.inside == ANY_KEY:
        data = data | {WRAPPER: wrapper}
    style = container.components
    if style and style.type and isinstance(held := value_at(data, style.at), list | dict):
        data = with_value(data, style.at, {name: values for _, name, values in components_in(held, style)})
    return data


def components_in(held: list[Raw] | RawMap, style: Components) -> Iterator[tuple[Raw, str, RawMap]]:
    """Yield each component's index or key, its name and its values. The second of a type is `Name#2`."""
    names = UniqueNames()
    for place, item in members(held):
        if not isinstance(item, dict):
            continue
        if style.type == ANY_KEY:
            if wrapper := wrapper_of(item, ANY_KEY):
                yield place, names.claim(wrapper), item[wrapper]
        elif isinstance(item.get(style.type), str | int):
            values = {key: value for key, value in item.items() if key != style.type}
            if style.values:
                inner = values.pop(style.values) if isinstance(values.get(style.values), dict) else {}
                values = inner | {f"({key})": value for key, value in values.items()} if values else inner
            yield place, names.claim(str(item[style.type])), values


def folded(data: RawMap, container: Container, stored: RawMap | None, sibling: RawMap | None, seed: str) -> RawMap:
    """Return the item for an entry. `stored` is its item so far, and `sibling` one that a new one is modelled on."""
    model = stored or sibling or {}
    old_wrapper = wrapper_of(model, container.inside)
    old = model[old_wrapper] if old_wrapper else model
    wrapper = data.get(WRAPPER) if container.inside == ANY_KEY else container.inside
    data = without_key(data, (WRAPPER,))
    style = container.components
    if style and style.type and isinstance(parts := value_at(data, style.at), dict):
        held = value_at(old, style.at)
        held = held if isinstance(held, list | dict) else []
        data = with_value(data, style.at, _folded_components(parts, style, held, stored is not None, seed))
    if stored is None:
        return {wrapper: data} if wrapper else data
    data = Edited(old, data)
    if not wrapper or not (old_wrapper or container.inside == ANY_KEY):
        return data
    return Edited(stored, stored | {wrapper: data} if wrapper == old_wrapper else {wrapper: data})


def _folded_components(parts: RawMap, style: Components, held: list[Raw] | RawMap, is_own: bool, seed: str) -> Raw:
    items = dict(members(held))
    old = {name: (place, values) for place, name, values in components_in(held, style)}
    like: RawMap = next((items[place] for place, _ in old.values()), {})
    result = dict(items) if is_own else {}
    for name, (place, values) in old.items() if is_own else ():
        if name not in parts:
            del result[place]
        elif not same_value(values, parts[name]):
            result[place] = Edited(items[place], _component(name, parts[name], style, items[place]))
    for name, values in parts.items():
        if not (is_own and name in old):
            item = _component(name, values, style, items[old[name][0]] if name in old else like)
            if isinstance(held, list):
                result[name,] = item
                continue
            key = _key_from_id(values.get(style.id), old.values(), style)
            result[key or key_like([*items, *result], f"{seed} {name}", name)] = item
    if isinstance(held, list):
        return list(result.values())
    return Edited(held, result) if is_own else result


def _key_from_id(id: Raw, models: Iterable[tuple[str, RawMap]], style: Components) -> str | None:
    """Return a component's key, if the others stand under their ids, as in `Component_[4711]`."""
    spelled = [key.rpartition(str(values[style.id])) for key, values in models if style.id in values]
    if id is None or not spelled or not all(found for _, found, _ in spelled):
        return None
    before, _, after = spelled[0]
    return f"{before}{id}{after}"


def _component(name: str, values: RawMap, style: Components, like: RawMap) -> RawMap:
    name = without_number(name)
    if style.type == ANY_KEY:
        return {name: values}
    is_number = type(like.get(style.type)) is int and name.lstrip("-").isdecimal()
    item: RawMap = {style.type: int(name) if is_number else name}
    if not style.values:
        return item | values
    beside = {key: value for key, value in values.items() if key.startswith("(") and key.endswith(")")}
    item |= {key[1:-1]: value for key, value in beside.items()}
    inner = {key: value for key, value in values.items() if key not in beside}
    if inner or style.values in like:
        item[style.values] = inner
    return in_order_of(item, like)
