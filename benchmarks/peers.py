"""What gazeling is timed against: `peers.py decode|mediapipe VIDEO`. Prints the number of frames."""

import queue
import sys
import threading

import av


def frames(path):
    with av.open(path, metadata_errors="replace") as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"
        yield from container.decode(stream)


def decode(path):
    return sum(1 for _ in frames(path))


def mediapipe(path):
    """The face mesh with iris, fed by a decoding thread. It writes nothing and reads no sound."""
    from mediapipe.python.solutions.face_mesh import FaceMesh

    waiting = queue.Queue(8)

    def read():
        for frame in frames(path):
            waiting.put(frame.to_ndarray(format="rgb24"))
        waiting.put(None)

    threading.Thread(target=read, daemon=True).start()
    count = 0
    with FaceMesh(refine_landmarks=True) as mesh:
        while (picture := waiting.get()) is not None:
            mesh.process(picture)
            count += 1
    return count


if __name__ == "__main__":
    print({"decode": decode, "mediapipe": mediapipe}[sys.argv[1]](sys.argv[2]))
