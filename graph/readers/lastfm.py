"""The HetRec 2011 Last.fm archive, downloaded once from its publisher and checked."""

import hashlib
import os
from pathlib import Path

import requests

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home, cache_folder
from tunegraph.graph.progress import log, step
from tunegraph.graph.server.files import disk_errors

URL = "https://files.grouplens.org/datasets/hetrec2011/hetrec2011-lastfm-2k.zip"
SHA256 = "6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c"
SIZE = 2_589_075
LICENCE = (
    "HetRec 2011 Last.fm is licensed for non-commercial use only; for any other use, ask Last.fm. "
    "Credit Last.fm (www.last.fm) and Cantador, Brusilovsky and Kuflik, HetRec 2011."
)

_TIMEOUT_SECONDS = 15


def download_lastfm() -> Path:
    """Show the licence and give the cached archive. `TUNEGRAPH_LASTFM_URL` names a mirror."""
    log.warning(LICENCE)
    folder = cache_folder().expanduser()
    path = folder / URL.rpartition("/")[2]
    with disk_errors(f"Cannot keep the Last.fm data in {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        with Home(folder).lock("lastfm", "another download of the Last.fm data"):
            # A copy that a crash left half written fails this check, and is fetched again.
            if not (path.is_file() and _is_genuine(path.read_bytes())):
                path.write_bytes(_fetch(os.environ.get("TUNEGRAPH_LASTFM_URL") or URL))
    return path


def _is_genuine(archive: bytes) -> bool:
    return hashlib.sha256(archive).hexdigest() == SHA256


def _fetch(url: str) -> bytes:
    archive = b""
    try:
        with (
            step("Downloading the Last.fm data", SIZE) as advance,
            requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response,
        ):
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                archive += chunk
                advance(len(chunk))
                if len(archive) > SIZE:
                    break
    except requests.HTTPError:
        cause = f"the server answered {response.status_code}"
    except requests.RequestException as error:
        cause = f"the connection failed ({type(error).__name__})"
    else:
        if _is_genuine(archive):
            return archive
        cause = "what arrived has the wrong checksum"
    raise TunegraphError(
        f"Cannot download the Last.fm data: {cause}. Check the network and try again, "
        f"or fetch {URL} yourself and give its path to `tunegraph load`."
    )
