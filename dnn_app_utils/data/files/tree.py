"""Folders of pictures, and what their names say."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".heic", ".heif", ".hif", ".avif", ".webp"}
SUFFIXES |= {".tif", ".tiff", ".bmp", ".gif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm", ".tga"}
ROLES = {
    "train": "train(?:ing)?|entrenamiento|treino|treinamento|训练|訓練|学習|훈련|학습",
    "test": "test(?:ing|e)?|t10k|eval(?:uation)?|holdout|heldout|prueba|测试|測試|テスト|테스트",
    "validation": "val(?:id|idate|idation)?|dev|验证|驗證|検証|검증",
}
PLAIN = "data|dataset|set|image|img|picture|photo|file|all|part|unknown|数据集?|图片"


@dataclass(eq=False)
class Folder:
    path: Path
    pictures: list[Path] = field(default_factory=list)  # those directly inside it
    folders: list[Folder] = field(default_factory=list)  # those with pictures, at any depth
    empty: list[Path] = field(default_factory=list)  # the folders without
    files: list[Path] = field(default_factory=list)  # all the rest

    @property
    def name(self) -> str:
        return unicodedata.normalize("NFC", self.path.name)  # macOS stores accents its own way

    def all_pictures(self) -> list[Path]:
        inside = [path for folder in self.folders for path in folder.all_pictures()]
        return sorted(self.pictures + inside, key=lambda path: path.parts)

    def all_files(self) -> list[Path]:
        return self.files + [path for folder in self.folders for path in folder.all_files()]


def scan(path: Path, above: tuple[Path, ...] = ()) -> Folder:
    folder, above = Folder(path), (*above, path.resolve())
    for entry in visible(path):
        if not entry.is_dir():
            (folder.pictures if entry.suffix.lower() in SUFFIXES else folder.files).append(entry)
        elif not any(each.is_relative_to(entry.resolve()) for each in above):  # no link back up
            ours = entry.name == "runs" and any(entry.glob("*/best.h5"))  # it may hold figures
            inner = Folder(entry) if ours or (entry / "pyvenv.cfg").exists() else scan(entry, above)
            if inner.pictures or inner.folders:
                folder.folders.append(inner)
            else:
                folder.empty.append(entry)
    return folder


def visible(folder: Path) -> list[Path]:
    """What a folder holds, without what operating systems and editors leave there."""
    litter = (".", "__", "~$", "@eaDir", "$RECYCLE")
    entries = [path for path in folder.iterdir() if not path.name.startswith(litter)]
    return sorted(entries, key=lambda path: path.name)


def role(name: str) -> str:
    """Is it "train", "test" or "validation"? seg_train and TestSet say so; "latest" gives ""."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", name)).lower()
    found = [
        each
        for each, words in ROLES.items()
        if re.search(rf"(?<![a-z])(?:{words})(?:{PLAIN}|val)?s?(?![a-z])", text)
    ]
    return found[0] if found and found[:2] != ["train", "test"] else ""


def is_only_test(name: str) -> bool:
    """Such as "test" or "test_images", but not "test tube", which is a class."""
    return role(name) == "test" and is_plain(re.sub(ROLES["test"], " set ", name.lower()))


def is_plain(name: str) -> bool:
    """A name such as "Dataset" or "images_1", which can't be a class."""
    words = re.findall(r"[^\W\d_]+", name.lower())
    return bool(words) and all(re.fullmatch(rf"(?:{PLAIN})s?", word) for word in words)
