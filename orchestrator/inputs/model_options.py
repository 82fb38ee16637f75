"""The options that choose a language model, and limit its use."""

from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from orchestrator.base.errors import UserError
from orchestrator.inputs.api_keys import OWN_SERVER_KEY, read_key
from orchestrator.inputs.options import ANY_CASE, Options, UserPath


class Provider(NamedTuple):
    url: str
    key_names: tuple[str, ...]


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", ("OPENAI_API_KEY",)),
    "anthropic": Provider("https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",)),
    "groq": Provider("https://api.groq.com/openai/v1", ("GROQ_API_KEY",)),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    ),
}


class Endpoint(NamedTuple):
    url: str
    hosted: bool
    key_names: tuple[str, ...]

    @property
    def key(self) -> str:
        return next(filter(None, map(read_key, self.key_names)), "")


class ModelOptions(Options):
    llm_provider: Annotated[Literal["openai", "anthropic", "groq", "gemini"] | None, ANY_CASE] = (
        Field(
            None, description="openai, anthropic, groq or gemini, with its key in the environment"
        )
    )
    llm_url: str | None = Field(
        None, max_length=2_000, description="any other server, such as http://localhost:8080/v1"
    )
    llm_model: str | None = Field(None, max_length=200, description="the model's name")
    llm_timeout_s: float = Field(
        120, gt=0, le=3_600, description="time for one call, with its retries"
    )
    llm_reply_tokens: int = Field(4_096, ge=16, le=1_000_000, description="limit of one reply")
    max_calls: int = Field(50, ge=1, le=10_000, description="calls to the model for one order")
    max_tokens: int = Field(200_000, ge=1, description="tokens for one order, read and written")

    @field_validator("llm_url")
    @classmethod
    def _check_url(cls, given: str | None) -> str | None:
        if given is None:
            return None
        parts = urlsplit(url := given.strip())
        if "@" in parts.netloc or parts.query:
            raise ValueError(f"it takes no password or query; put a key in {OWN_SERVER_KEY}")
        plain = url.isprintable() and " " not in url and not parts.fragment
        try:
            plain = plain and parts.port != 0 and bool((parts.hostname or "").encode("idna"))
        except ValueError:
            plain = False
        if not (plain and parts.scheme in ("http", "https")):
            raise ValueError("write it like http://localhost:8080/v1")
        url = url.rstrip("/").removesuffix("/chat/completions")
        return url if parts.path.strip("/") else f"{url}/v1"

    def endpoint(self) -> Endpoint:
        """A provider's key goes only to that provider, or to a URL that is given along with it."""
        provider = PROVIDERS.get(self.llm_provider or "")
        url = self.llm_url or (provider and provider.url)
        if not url or not self.llm_model:
            raise UserError("name a model: --llm-model NAME, with --llm-url URL or --llm-provider")
        for known in PROVIDERS.values():
            if not provider and urlsplit(known.url)[:2] == urlsplit(url)[:2]:
                provider = known
        endpoint = Endpoint(
            url, bool(provider), provider.key_names if provider else (OWN_SERVER_KEY,)
        )
        if provider and not endpoint.key:
            raise UserError(f"{url} needs a key; set {provider.key_names[0]}")
        if not (endpoint.key.isascii() and endpoint.key.isprintable()):
            raise UserError(
                f"{endpoint.key_names[0]} has a character that no key has; set it again"
            )
        return endpoint


class AgentOptions(ModelOptions):
    """A model, and the scripts that it keeps from one order to the next."""

    library: UserPath | None = Field(
        None, description="the folder of saved scripts; by default one in the state folder"
    )

    @model_validator(mode="after")
    def _check_library(self) -> Self:
        if self.library and self.library.exists() and not self.library.is_dir():
            raise ValueError(f"--library takes a folder, and {self.library} is a file")
        return self
