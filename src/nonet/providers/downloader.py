"""The cache and the client of a workflow's job."""

import json
import os
from pathlib import Path

from nonet.providers.cache import Cache
from nonet.providers.client import Client
from nonet.providers.locations import DOWNLOADS


def downloader() -> tuple[Cache, Client]:
    settings = json.loads(os.environ[DOWNLOADS])
    return Cache(Path(settings.pop("cache")).expanduser()), Client(**settings)
