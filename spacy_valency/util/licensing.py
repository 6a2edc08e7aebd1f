"""The licence that a pipeline takes over from the bundled weights."""

from typing import Any

from .storage import BUNDLED

BUNDLED_LICENSE = "CC-BY-NC-SA-4.0 AND CC-BY-SA-4.0"
LICENSE_FILE = BUNDLED / "LICENSE.md"


def add_license(pipeline_meta: dict[str, Any], license: str) -> None:
    """Add `license` to a pipeline's `meta.json`, from which `spacy package` takes it."""
    current = pipeline_meta.get("license") or ""
    if license not in current:
        pipeline_meta["license"] = f"{current} AND {license}" if current else license
