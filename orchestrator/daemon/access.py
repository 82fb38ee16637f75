"""Access control: checks each request's token, Host and Origin, and answers errors as JSON."""

import hmac
import ipaddress
import secrets
import socket
from collections.abc import Collection
from http import HTTPStatus

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from orchestrator.base.errors import LostError, UserError
from orchestrator.daemon.refusal import RefusalError

MAX_REQUEST_BYTES = 4_000_000
VIEW = "/view"
_OLD_LINK = (
    "<!doctype html><title>biomefleet</title><h1>This link does not open the dashboard</h1>"
    "<p>Run <code>biomefleet status</code> for the present one.</p>"
)


class AccessControl:
    """The token opens everything. The key opens only the dashboard's routes,
    which cannot name code, so a link in a log or a browser's history cannot run any.

    The key travels in the path, since a cookie would go to every other port of the same host.
    """

    def __init__(self, host: str, key: str, names: Collection[str] = ()) -> None:
        self.token = secrets.token_hex(32)
        self.view = f"{VIEW}/{key}/"
        self._local = _is_loopback(host.lower())
        own = () if self._local else (socket.gethostname(),)
        self._names = {name.lower() for name in ("localhost", host, *names, *own)}

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._check_site(request)
            if request.path == "/" and _same(request.query.get("token", ""), self.token):
                raise web.HTTPSeeOther(self.view)
            if request.path == "/proof":
                return self._prove(request.query.get("of", ""))
            self._check_token(request)
            if (request.content_length or 0) > MAX_REQUEST_BYTES:
                raise web.HTTPRequestEntityTooLarge(MAX_REQUEST_BYTES, request.content_length or 0)
            return await handler(request)
        except web.HTTPRequestEntityTooLarge as error:
            return _refuse(error.status, f"a request may hold at most {MAX_REQUEST_BYTES:,} bytes")
        except web.HTTPClientError as error:
            return _refuse(error.status, f"{error.reason.lower()}; docs/daemon.md lists the routes")
        except RefusalError as error:
            if error.status == HTTPStatus.UNAUTHORIZED and "html" in request.headers.get(
                "Accept", ""
            ):
                return web.Response(status=error.status, text=_OLD_LINK, content_type="text/html")
            return _refuse(error.status, str(error))
        except UserError as error:
            return _refuse(HTTPStatus.BAD_REQUEST, str(error))
        except LostError as error:
            return _refuse(HTTPStatus.SERVICE_UNAVAILABLE, str(error))

    def _prove(self, challenge: str) -> web.Response:
        """A page that lost its daemon sends the key again only to one that shows that it has it."""
        digest = hmac.digest(self.view.encode(), challenge.encode(errors="replace"), "sha256")
        return web.json_response({"proof": digest.hex()})

    def _check_site(self, request: web.Request) -> None:
        """Keeps out other sites' pages, even one whose name has been pointed at this machine."""
        host = request.headers.get("Host", "").lower()
        try:
            name = URL.build(scheme="http", authority=host).host or ""
        except ValueError:
            name = ""
        by_address = _is_loopback(name) if self._local else _address(name) is not None
        if not (by_address or name in self._names):
            raise RefusalError(
                HTTPStatus.FORBIDDEN,
                "the Host header names another machine; serve --allow-host NAME admits a name",
            )
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise RefusalError(HTTPStatus.FORBIDDEN, "the request came from another site's page")

    def _check_token(self, request: web.Request) -> None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(token.strip(), self.token):
            return
        if not _same(request.rel_url.raw_path[: len(self.view)], self.view):
            raise RefusalError(
                HTTPStatus.UNAUTHORIZED,
                "send the daemon's token as 'Authorization: Bearer TOKEN', "
                "or open the dashboard by the link that biomefleet status prints",
            )


ACCESS = web.AppKey("access", AccessControl)


def _refuse(status: int, message: str) -> web.Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    return web.json_response({"error": message}, status=status, headers=headers)


def _same(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
