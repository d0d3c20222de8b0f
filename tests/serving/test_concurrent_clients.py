"""Eight processes recommend, add and train on one home for a minute."""

import json
import subprocess
import sys

from support.evaluation import artist_listeners, load

CLIENT = """
import json, sys, time
from tunegraph.recommender import Tunegraph

number, added, rounds = int(sys.argv[1]), 0, 0
with Tunegraph() as app:
    end = time.monotonic() + 60
    while time.monotonic() < end or rounds < 3:
        app.add_listen("shared", "artist:a0")
        app.add_listen(f"client{number}", f"artist:a{rounds % 10}")
        added += 1
        for method in ("blend", "ease"):
            assert len(app.recommend(f"u{number}", method=method, n=5)) == 5
        if rounds % 8 == number % 3:
            app.train("ease") if number % 4 else app.train(settings={"folds": 1})
        rounds += 1
        time.sleep(1)
print(json.dumps(added))
"""


def test_no_write_is_lost_and_no_model_is_half_written(app, cli_environment):
    load(app, artist_listeners())
    app.train(settings={"folds": 1})
    clients = [
        subprocess.Popen(
            [sys.executable, "-c", CLIENT, str(number)],
            env=cli_environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        for number in range(8)
    ]
    outputs = [client.communicate() for client in clients]
    for client, (_, errors) in zip(clients, outputs, strict=True):
        assert client.returncode == 0, errors
        assert "Traceback" not in errors

    added = {f"client{number}": json.loads(out) for number, (out, _) in enumerate(outputs)}
    plays = app.query(
        "MATCH (u:User)-[l:LISTENED]->() WHERE NOT u.id STARTS WITH 'u' RETURN u.id, sum(l.plays)"
    )
    assert dict(plays.to_numpy()) == added | {"shared": sum(added.values())}
