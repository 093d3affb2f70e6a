"""A build hook, so that requirements.txt is the one list of dependencies."""

from pathlib import Path

from hatchling.metadata.plugin.interface import MetadataHookInterface


class ReadRequirements(MetadataHookInterface):
    def update(self, metadata: dict) -> None:
        lines = Path(self.root, "requirements.txt").read_text(encoding="utf-8").splitlines()
        metadata["dependencies"] = [line for line in lines if line[:1].isalnum()]
