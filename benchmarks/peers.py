"""What gazeling is timed against: `peers.py JOB VIDEO-OR-FOLDER`. Prints the number of frames."""

import multiprocessing
import os
import queue
import sys
import threading
from functools import cache
from pathlib import Path

import av


def frames(path):
    with av.open(path, metadata_errors="replace") as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"
        yield from container.decode(stream)


def decode(path):
    return sum(1 for _ in frames(path))


def mediapipe(path, faces=1):
    """The face mesh with iris, fed by a decoding thread. It writes nothing and reads no sound."""
    from mediapipe.python.solutions.face_mesh import FaceMesh

    waiting = queue.Queue(8)

    def read():
        for frame in frames(path):
            waiting.put(frame.to_ndarray(format="rgb24"))
        waiting.put(None)

    threading.Thread(target=read, daemon=True).start()
    count = 0
    with FaceMesh(max_num_faces=faces, refine_landmarks=True) as mesh:
        while (picture := waiting.get()) is not None:
            mesh.process(picture)
            count += 1
    return count


@cache
def own_mesh():
    from mediapipe.python.solutions.face_mesh import FaceMesh

    return FaceMesh(refine_landmarks=True)


def mesh_clip(path):
    with av.open(path, metadata_errors="replace") as container:
        container.streams.video[0].thread_count = 1
        return sum(
            bool(own_mesh().process(frame.to_ndarray(format="rgb24"))) for frame in container.decode(video=0)
        )


def mediapipe_pool(folder):
    """A process for each core. Each loads the mesh once, and decodes on its own thread."""
    with multiprocessing.Pool(len(os.sched_getaffinity(0))) as pool:
        return sum(pool.imap_unordered(mesh_clip, Path(folder).rglob("*.mp4")))


JOBS = {
    "decode": decode,
    "mediapipe": mediapipe,
    "mediapipe-three": lambda path: mediapipe(path, 3),
    "mediapipe-pool": mediapipe_pool,
}

if __name__ == "__main__":
    print(JOBS[sys.argv[1]](sys.argv[2]))
