"""The lab's throwaway certificate authority."""

import secrets
import shutil
import ssl
import subprocess
from pathlib import Path

from .errors import Unavailable


class Authority:
    def __init__(self, folder: Path) -> None:
        if shutil.which("openssl") is None:
            raise Unavailable("The lab makes its certificates with the openssl program. Install it.")
        self.folder = folder
        self.certificate = folder / "ca.crt"
        self._openssl("genrsa", "-out", "ca.key", "2048")
        self._openssl("req", "-x509", "-new", "-key", "ca.key", "-subj", "/CN=lab-ca", "-days", "2", "-out", "ca.crt",
                      "-addext", "keyUsage=critical,keyCertSign,digitalSignature")

    def issue(self, name: str, subject: str, alternative_names: str = "") -> None:
        """Writes NAME.crt and NAME.key."""
        extensions = "extendedKeyUsage=serverAuth,clientAuth\n"
        if alternative_names:
            extensions += f"subjectAltName={alternative_names}\n"
        (self.folder / f"{name}.ext").write_text(extensions)
        self._openssl("genrsa", "-out", f"{name}.key", "2048")
        self._openssl("req", "-new", "-key", f"{name}.key", "-subj", subject, "-out", f"{name}.csr")
        self._openssl("x509", "-req", "-in", f"{name}.csr", "-CA", "ca.crt", "-CAkey", "ca.key", "-days", "2",
                      "-set_serial", str(secrets.randbits(63)), "-extfile", f"{name}.ext", "-out", f"{name}.crt")

    def server_context(self, name: str) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / f"{name}.crt", self.folder / f"{name}.key")
        return context

    def client_context(self, name: str) -> ssl.SSLContext:
        context = ssl.create_default_context(cafile=str(self.certificate))
        context.load_cert_chain(self.folder / f"{name}.crt", self.folder / f"{name}.key")
        return context

    def _openssl(self, *arguments: str) -> None:
        subprocess.run(["openssl", *arguments], cwd=self.folder, check=True, capture_output=True)
