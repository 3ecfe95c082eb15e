"""A real IRC server on loopback, and somebody to talk to. Import `ircd` to use it as a fixture."""

import socket
import subprocess
import time

import pytest
import trustme

PATIENCE = 30  # seconds before a test gives up waiting

CONFIG = """
[Global]
Name = irc.test
Info = a test
Listen = 127.0.0.1
Ports = {port}
MotdPhrase = hello
[Limits]
MaxConnectionsIP = 0
MaxNickLength = 16
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
IncludeDir =
[SSL]
CertFile = {folder}/server.pem
KeyFile = {folder}/server.pem
Ports = {tls_port}
"""


def eventually(look):
    """The first true thing that `look()` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


class Peer:
    """Another person on the server, who speaks raw IRC. Every call blocks."""

    def __init__(self, port, nick):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.lines = self.socket.makefile("rb")
        self.send(f"NICK {nick}", "USER peer 0 * :peer")
        self.expect(" 376 ")

    def send(self, *lines):
        self.socket.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def join(self, channel):
        self.send(f"JOIN {channel}")
        self.expect(" 366 ")

    def expect(self, text):
        """The next line from the server that holds this text."""
        for line in self.lines:
            if text in line.decode():
                return line.decode().removesuffix("\r\n")
        raise AssertionError(f"the server hung up before sending {text!r}")

    def hear(self):
        """The text of the next message from anybody."""
        return self.expect(" PRIVMSG ").split(" :", 1)[1]

    def close(self):
        self.lines.close()
        self.socket.close()


class Ircd:
    """ngircd, on `port` in the clear and on `tls_port` with a certificate for 127.0.0.1."""

    def __init__(self, program, folder):
        with (
            socket.create_server(("127.0.0.1", 0)) as a,
            socket.create_server(("127.0.0.1", 0)) as b,
        ):
            self.port, self.tls_port = a.getsockname()[1], b.getsockname()[1]
        issuer = trustme.CA()
        self.issuer_file = folder / "issuer.pem"  # trusted once SSL_CERT_FILE names it
        issuer.cert_pem.write_to_path(self.issuer_file)
        certificate = issuer.issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        config = folder / "ngircd.conf"
        config.write_text(CONFIG.format(port=self.port, tls_port=self.tls_port, folder=folder))
        self.command = [program, "--nodaemon", "--config", config]
        self.log = folder / "ngircd.log"
        self.peers = []

    def url(self, channel="#room", *, tls=False):
        scheme, port = ("ircs", self.tls_port) if tls else ("irc", self.port)
        return f"{scheme}://127.0.0.1:{port}/{channel}"

    def peer(self, nick, channel="#room"):
        """A second client, already in the channel."""
        self.peers.append(peer := Peer(self.port, nick))
        peer.join(channel)
        return peer

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log)
        eventually(self._is_listening)

    def stop(self):
        self.process.kill()
        self.process.wait()
        while self.peers:
            self.peers.pop().close()

    def _is_listening(self):
        assert self.process.poll() is None, self.log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture
def ircd(program, tmp_path_factory):
    server = Ircd(program("ngircd"), tmp_path_factory.mktemp("ircd"))
    server.start()
    yield server
    server.stop()
