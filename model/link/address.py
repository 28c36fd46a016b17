"""Where the workbench listens."""

import ipaddress
from dataclasses import dataclass, field

from model.errors import MindbenchError

LOOPBACK = "127.0.0.1"
PORT = 24811
MAX_PORT = 65535


@dataclass(frozen=True)
class Address:
    """One that other computers can reach cannot be made without a token. Port 0 is any that is free."""

    host: str = LOOPBACK
    port: int = PORT
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        try:
            is_loopback = ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            raise MindbenchError(
                f"'{self.host}' is not an IP address. Give one of this computer's in numbers, such as {LOOPBACK}."
            ) from None
        if not 0 <= self.port <= MAX_PORT:
            raise MindbenchError(f"A port is a number from 0 to {MAX_PORT}, not {self.port}.")
        if not (is_loopback or self.token.strip()):
            raise MindbenchError(f"Other computers can reach {self.host}, so listening there needs a token.")

    @property
    def is_ipv6(self) -> bool:
        return ":" in self.host

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if self.is_ipv6 else f"{self.host}:{self.port}"
