"""Students who all move sliders at once, on a real JupyterHub on loopback. Needs Linux.

python benchmarks/hub.py [STUDENTS [SECONDS]]      20 students for 30 seconds by default

Each has a server and a kernel of their own, and sends what a browser would. No accounts are made.
"""

import json
import math
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import numpy as np
import psutil
import websocket
from jupyter_server.services.kernels.connection.base import deserialize_binary_message

sys.path.append(str(Path(__file__).parents[1] / "tests" / "hub"))
from loopback import Hub, running_hub

CLASS = 120
OPEN_LAB = """
import dnn_app_utils as dnn
lab = dnn.Playground()
lab.set(units=4)
print(lab.controls["rate"].model_id, lab.screen.model_id)
"""
TRAIN = """
import resource
dnn.train("lenet", passes=1, progress=False)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
"""


class Student:
    def __init__(self, hub: Hub, name: str) -> None:
        hub.call("POST", f"/hub/api/users/{name}")
        hub.start(name)
        kernel = hub.call("POST", f"/user/{name}/api/kernels", name="python3")["id"]
        address = f"{hub.url.replace('http', 'ws')}/user/{name}/api/kernels/{kernel}/channels"
        header = [f"Authorization: token {hub.token}"]
        self.socket = websocket.create_connection(address, timeout=300, header=header)
        self.random = random.Random(name)
        self.state: dict[str, Any] = {}  # of the lab's screen
        self.screen, self.frames = "", 0
        self.slider, self.screen = self.run(OPEN_LAB).split()[-2:]

    def send(self, kind: str, **content: Any) -> str:
        """Send a message, and read until the kernel is idle again. Returns what it printed."""
        header = {"msg_id": uuid4().hex, "msg_type": kind, "session": "", "version": "5.3"}
        rest = {"parent_header": {}, "metadata": {}, "channel": "shell"}
        self.socket.send(json.dumps({"header": header, "content": content, **rest}))
        printed = ""
        while True:
            raw = self.socket.recv()
            message = json.loads(raw) if isinstance(raw, str) else deserialize_binary_message(raw)
            reply = message["content"]
            if message["header"]["msg_type"] == "error":
                raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
            if reply.get("comm_id") == self.screen:
                self.state |= reply["data"].get("state", {})
                self.frames += bool(message.get("buffers"))
            printed += reply.get("text", "")
            ours = message["parent_header"].get("msg_id") == header["msg_id"]
            if ours and reply.get("execution_state") == "idle":
                return printed

    def run(self, code: str) -> str:
        return self.send("execute_request", code=code, silent=False)

    def move_slider(self, seconds: float) -> list[float]:
        """How long each move took to bring its first picture."""
        waits, end = [], time.perf_counter() + seconds
        time.sleep(self.random.uniform(0, 2))
        while (start := time.perf_counter()) < end:
            state, before = {"index": self.random.randint(10, 35)}, self.frames  # rates 0.01 to 3
            self.send("comm_msg", comm_id=self.slider, data={"method": "update", "state": state})
            if self.frames > before:  # a move to the same stop brings nothing
                waits.append(time.perf_counter() - start)
            next_move = start + self.random.uniform(1, 3)
            while self.state.get("more") and time.perf_counter() < next_move:  # watch it learn
                request = {"method": "custom", "content": {"do": "next"}}
                self.send("comm_msg", comm_id=self.screen, data=request)
            time.sleep(max(0, next_move - time.perf_counter()))
        return waits


def memory(processes: list[psutil.Process]) -> float:
    """In GB. A page that several processes share is divided among them."""
    return sum(process.memory_full_info().pss for process in processes) / 1e9


def processor_time(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main(count: int = 20, seconds: int = 30) -> None:
    with TemporaryDirectory() as folder, running_hub(Path(folder)) as hub:
        top = psutil.Process(hub.pid)
        empty = memory([top, *top.children(recursive=True)])
        with ThreadPoolExecutor(4) as pool:
            students = list(pool.map(lambda n: Student(hub, f"student{n}"), range(count)))
        processes = [top, *top.children(recursive=True)]
        with ThreadPoolExecutor(count) as pool:
            waits = sum(pool.map(lambda student: student.move_slider(seconds), students), [])
        before = processor_time(processes)
        students[0].run("lab.set(units=5)")  # alone, and to the end
        work = processor_time(processes) - before
        each = (memory(processes) - empty) / count
        peak = int(students[0].run(TRAIN).split()[-1]) / 1e9
    median, slow, slowest = np.percentile(waits, [50, 95, 100]) * 1000
    print(f"{count} students, {len(waits)} moves in {seconds} s, {psutil.cpu_count()} cores")
    print(f"Memory for each student: server and kernel: {each * 1000:.0f} MB")
    print(f"Median answer: {median:.0f} ms")
    print(f"95th percentile, and slowest answer: {slow:.0f} ms, and {slowest:.0f} ms")
    print(f"Processor time for one whole run of the playground: {work * 1000:.0f} ms")
    print(f"Peak memory of a kernel that trains LeNet on MNIST: {peak * 1000:.0f} MB")
    cores = math.ceil(psutil.cpu_count() * CLASS / count)  # as many students to a core as here
    gigabytes = math.ceil(empty + CLASS * (each + peak))
    print(f"For {CLASS} students, allow {cores} cores and {gigabytes} GB.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
