"""A real SeaweedFS, and a proxy that delays or spoils its requests. Both listen only on the loopback address."""

import asyncio
import http.client
import json
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from ssl import SSLContext
from urllib.parse import quote

WEED = Path(__file__).resolve().parents[2] / "build/seaweedfs/bin/weed"
LOOPBACK = "127.0.0.1"
ACCESS_KEY = "datavetaccesskey"
SECRET_KEY = "datavetsecretkey"


def variables(port: int) -> dict[str, str]:
    """With these, the AWS SDK contacts nothing but this port."""
    return {
        "AWS_ENDPOINT_URL": f"http://{LOOPBACK}:{port}",
        "AWS_ENDPOINT_URL_S3": "",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ACCESS_KEY_ID": ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
        "AWS_SESSION_TOKEN": "",
        "AWS_REGION": "us-east-1",
        "no_proxy": LOOPBACK,
    }


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)]


class SeaweedFs:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        keys = {"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}
        reader = {"name": "reader", "credentials": [keys], "actions": ["Read", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [reader]}))
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.port, self._filer_port = ports["s3.port"], ports["filer.port"]
        flags = [f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}", "-master.telemetry=false", "-master.peers=none"]
        flags += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock"]
        flags += ["-dir=.", "-filer.localSocket=filer.sock", "-volume.max=100", "-master.volumeSizeLimitMB=1024"]
        flags += [f"-{name}={port}" for name, port in ports.items()]
        self._log = folder / "log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen([WEED, "server", *flags], cwd=folder, stdout=log, stderr=log)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((LOOPBACK, self.port)):
                self.put("ready/probe", b"probe")
                return
            time.sleep(0.1)
        raise RuntimeError(f"SeaweedFS did not start:\n{self._log.read_text()}")

    def _ask_filer(self, method: str, path: str, content: bytes = b"") -> None:
        connection = http.client.HTTPConnection(LOOPBACK, self._filer_port, timeout=60)
        connection.request(method, quote(f"/buckets/{path}"), content)
        status = connection.getresponse().status
        connection.close()
        if status >= 300:
            raise OSError(f"{method} {path} gave status {status}")

    def put(self, path: str, content: bytes) -> None:
        """Writes BUCKET/KEY through the filer, since the S3 keys may only read."""
        self._ask_filer("PUT", path, content)

    def delete(self, path: str) -> None:
        self._ask_filer("DELETE", path)

    def upload(self, folder: Path, prefix: str) -> None:
        for file in sorted(folder.rglob("*")):
            if file.is_file():
                self.put(f"{prefix}/{file.relative_to(folder)}", file.read_bytes())

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


@contextmanager
def seaweedfs(folder: Path) -> Iterator[SeaweedFs]:
    server = SeaweedFs(folder)
    try:
        server.wait_until_ready()
        yield server
    finally:
        server.kill()


class Proxy:
    """Passes on requests that have no body. `intercept` gets "METHOD TARGET", and may return a response of its own."""

    def __init__(self, server_port: int, delay: float = 0, tls: SSLContext | None = None) -> None:
        self.requests: list[str] = []
        self.intercept: Callable[[str], bytes | None] = lambda _: None
        self._server_port, self._delay, self._tls = server_port, delay, tls
        self._socket = socket.create_server((LOOPBACK, 0), backlog=1024)
        self.port: int = self._socket.getsockname()[1]
        self._closing = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()))

    def __enter__(self) -> "Proxy":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join()

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._pass_requests, sock=self._socket, backlog=1024, ssl=self._tls)
        await asyncio.to_thread(self._closing.wait)
        server.close()

    async def _pass_requests(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, asyncio.CancelledError), ExitStack() as stack:
            stack.callback(to_client.close)
            # Otherwise the end of a response would wait for the acknowledgement of its start.
            to_client.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            from_server, to_server = await asyncio.open_connection(LOOPBACK, self._server_port)
            stack.callback(to_server.close)
            stack.callback(asyncio.create_task(self._pass_responses(from_server, to_client)).cancel)
            while True:
                head = await from_client.readuntil(b"\r\n\r\n")
                request = head.decode().partition(" HTTP/")[0]
                self.requests.append(request)
                await asyncio.sleep(self._delay)
                response = self.intercept(request)
                if response is None:
                    to_server.write(head)
                else:
                    to_client.write(response)

    @staticmethod
    async def _pass_responses(from_server: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while chunk := await from_server.read(1 << 18):
                to_client.write(chunk)
                await to_client.drain()
        to_client.close()
