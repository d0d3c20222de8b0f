"""Small files in the published layouts, and exports of one person's plays."""

import csv
import io
import json
import zipfile
from datetime import UTC, datetime

HETREC = {
    "artists.dat": 'id\tname\turl\tpictureURL\n1\tBjörk\tu\t\n2\t"Weird Al" Yankovic\tu\tp\n'
    "3\t08001\tu\tp\n4\tnan\tu\tp\n".encode(),
    "tags.dat": "tagID\ttagValue\r\n1\tespañol\r\n2\tunused\r\n".encode("latin-1"),
    "user_artists.dat": b"userID\tartistID\tweight\r\n2\t1\t10\r\n2\t2\t5\r\n007\t4\t1\r\n",
    "user_friends.dat": b"userID\tfriendID\r\n2\t007\r\n007\t2\r\n",
    "user_taggedartists.dat": b"userID\tartistID\ttagID\tday\tmonth\tyear\r\n"
    b"2\t1\t1\t1\t4\t1956\r\n2\t99\t1\t1\t4\t2009\r\n",
}

YAHOO = {
    "trainIdx2.txt": "0|3\n7\t0\n12\t90\n40\t50\n1|2\n8\t100\n20\t70\n",
    "trackData2.txt": "7|None|12|40|41\n8|20|None\n9|None|None\n",
    "albumData2.txt": "20|12|41\n21|None\n",
    "artistData2.txt": "12\n13\n",
    "genreData2.txt": "40\n41\n",
}

NOON = 1_270_468_800  # 5 April 2010, 12:00 UTC.
IP_ADDRESS = "203.0.113.77"


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def write_folder(folder, files):
    """Write each file that is not None."""
    for name, content in files.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(as_bytes(content))
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_file(path, content):
    path.write_bytes(as_bytes(content))
    return path


def played(*artists):
    """A play of each artist, or each (artist, album, track), ten minutes apart."""
    songs = [(song, "An Album", "A Track") if isinstance(song, str) else song for song in artists]
    return [(NOON + 600 * number + 17, *song) for number, song in enumerate(songs)]


def _date(seconds, form):
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


def lastfm_four(plays):
    return "".join(
        ",".join(name.replace(",", "").replace('"', "") for name in names)
        + f",{_date(time, '%d %b %Y %H:%M') if time else ''}\n"
        for time, *names in plays
    )


def lastfm_eight(plays, mbids=None):
    text = io.StringIO()
    text.write("uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n")
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        (time, _date(time, "%d %b %Y, %H:%M"), artist, mbid, album, "", track, "")
        for (time, artist, album, track), mbid in zip(
            plays, mbids or [""] * len(plays), strict=True
        )
    )
    return text.getvalue()


def _listens(plays):
    return [
        {
            "listened_at": time,
            "track_metadata": {
                "artist_name": artist,
                "track_name": track,
                "release_name": album,
                "mbid_mapping": None,
            },
        }
        for time, artist, album, track in plays
    ]


def listenbrainz_lines(plays):
    return "".join(json.dumps(listen) + "\n" for listen in _listens(plays))


def listenbrainz_array(plays):
    return json.dumps(_listens(plays))


def spotify_account(plays, seconds=200):
    rows = [
        {
            "endTime": _date(time + seconds, "%Y-%m-%d %H:%M"),
            "artistName": artist,
            "trackName": track,
            "msPlayed": int(seconds * 1000),
        }
        for time, artist, _, track in plays
    ]
    return json.dumps(rows, indent=2, ensure_ascii=False)


def spotify_extended(plays, seconds=200):
    rows = [
        {
            "ts": _date(time + seconds, "%Y-%m-%dT%H:%M:%SZ"),
            "ip_addr": IP_ADDRESS,
            "ms_played": int(seconds * 1000),
            "master_metadata_track_name": track,
            "master_metadata_album_artist_name": artist,
            "master_metadata_album_album_name": album,
        }
        for time, artist, album, track in plays
    ]
    return json.dumps(rows, indent=2, ensure_ascii=False)


EXPORTS = (
    lastfm_four,
    lastfm_eight,
    listenbrainz_lines,
    listenbrainz_array,
    spotify_account,
    spotify_extended,
)
