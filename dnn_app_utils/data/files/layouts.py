"""Which folders are the training part and the test part, and which are the classes?"""

from dataclasses import replace
from itertools import combinations

from ..examples import listed
from .tree import Folder, is_only_test, is_plain, role

Parts = dict[str, list[Folder]]  # by role; each of the folders holds classes, or pictures


def find_parts(root: Folder, notes: list[str]) -> Parts:
    """The tree's structure says whether there is a split, and the names say which part is which."""
    root = unwrapped(root)
    if class_first(root):
        return regrouped(root)
    if parts := split_of(root):
        used = [folder for folders in parts.values() for folder in folders]
        if others := [folder.name for folder in root.folders if folder not in used]:
            notes.append(f"Left out {listed(others)}, beside the training and test folders.")
        return {name: list(map(unwrapped, folders)) for name, folders in parts.items()}

    if tests := [folder for folder in root.folders if is_only_test(folder.name)]:
        classes = [folder for folder in root.folders if folder not in tests]
        if len(classes) > 1:  # cat, dog and test
            return find_parts(replace(root, folders=classes), notes) | {"test": tests}

    # Was the folder above the set named?
    nested = [folder for folder in root.folders if class_names(folder)]
    sets = [folder for folder in nested if is_a_set(folder, root)]
    if len(sets) == 1:
        others = [folder.name for folder in root.folders if folder is not sets[0]]
        notes.append(f"Read the set in {sets[0].name}, and left out {listed(others)}.")
        return find_parts(sets[0], notes)
    if sets:
        names = listed([folder.name for folder in sets])
        raise ValueError(f"{root.path} holds more than one set: {names}. Name the one you mean.")
    if len(nested) == 1 and len(root.folders) == 2:
        raise ValueError(
            f"can't tell whether the classes in {root.path} are "
            f"{listed([folder.name for folder in root.folders])}, or those inside "
            f"{nested[0].name}: {listed(sorted(class_names(nested[0])))}. For those, name "
            f"{nested[0].path}. If it is one class, move its pictures out of their subfolders."
        )
    return {"train": [root]}


def is_a_set(folder: Folder, root: Folder) -> bool:
    """Is it a whole set, and not a class that has subfolders of its own?"""
    named = is_plain(folder.name) and (len(root.folders) == 2 or "data" in folder.name.lower())
    return named or bool(split_of(unwrapped(folder)))


def unwrapped(folder: Folder) -> Folder:
    """Go down through folders that only hold another, as in seg_train/seg_train."""
    while len(folder.folders) == 1:
        inner = folder.folders[0]
        a_class = not (inner.folders or role(inner.name) or is_plain(inner.name))
        if (
            a_class
            and inner.name != folder.name
            or len(folder.pictures) >= len(inner.all_pictures())
        ):
            break
        folder = inner
    return folder


def class_names(folder: Folder) -> set[str]:
    """The subfolders that could be classes: several, which hold most of its pictures."""
    folder = unwrapped(folder)
    if len(folder.folders) < 2 or 2 * len(folder.pictures) >= len(folder.all_pictures()):
        return set()
    return {inner.name.casefold() for inner in folder.folders}


def split_of(root: Folder) -> Parts:
    """The parts, or {} if the folders are not parts. A train can be a class, beside a bus."""
    parts: Parts = {"train": [], "test": [], "validation": [], "": []}
    for folder in root.folders:
        parts[role(folder.name)].append(folder)
    others, held = parts.pop(""), parts["test"] + parts["validation"]
    if parts["train"] and held and (len(others) < 2 or class_names(parts["train"][0])):
        return parts

    names = {folder: class_names(folder) for folder in root.folders[:50]}
    names = {folder: {name for name in each if not role(name)} for folder, each in names.items()}
    twins = {
        folder
        for a, b in combinations(names, 2)
        if 2 * len(names[a] & names[b]) > min(len(names[a]), len(names[b]))
        for folder in (a, b)
    }
    if not twins or 2 * len(twins) < len(names):
        return {}
    unnamed = [folder for folder in others if folder in twins]
    if len(unnamed) == 1 and held and not parts["train"]:
        return parts | {"train": unnamed}
    if not unnamed and parts["train"]:
        return parts
    shown = listed(sorted(folder.name for folder in twins))
    raise ValueError(
        f"{root.path}: {shown} hold the same subfolders, but their names don't say which is for "
        "training and which for testing. Rename them train and test, or name just one of them. "
        "If they are the classes, move their pictures out of the subfolders."
    )


def class_first(root: Folder) -> bool:
    """Is it cat/train, cat/test, dog/train, dog/test?"""
    inner = [each for folder in root.folders for each in folder.folders]
    return (
        len(root.folders) > 1
        and all(folder.folders and not folder.pictures for folder in root.folders)
        and all(role(each.name) and not class_names(each) for each in inner)
        and {"train"} < {role(each.name) for each in inner}
    )


def regrouped(root: Folder) -> Parts:
    """cat/train as if it were train/cat."""
    parts = {name: Folder(root.path) for name in ("train", "test", "validation")}
    for folder in root.folders:
        for inner in folder.folders:
            parts[role(inner.name)].folders.append(Folder(folder.path, inner.all_pictures()))
    return {name: [part] for name, part in parts.items() if part.folders}
