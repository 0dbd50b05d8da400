"""Ways to get a reply to a prompt."""

from collections.abc import Callable

import httpx
from django.conf import settings

from errors import UserError

# It takes the prompt, and whether the reply may be long.
Ask = Callable[[str, bool], str]
TIMEOUT_SECONDS = 120
SHORT_REPLY_TOKENS, LONG_REPLY_TOKENS = 16, 512


class Busy(UserError):
    """The call failed in a way that may pass."""


def over_http(endpoint: str, model: str) -> Ask:
    """Any server of OpenAI's chat API. The key goes only to the endpoint that it was set up for."""
    keyed = settings.TURNOUT_LLM_KEY and endpoint == settings.TURNOUT_LLM_ENDPOINT
    client = httpx.Client(
        timeout=TIMEOUT_SECONDS,
        headers={"Authorization": f"Bearer {settings.TURNOUT_LLM_KEY}"} if keyed else {},
    )
    body: dict[str, object] = {"model": model, "temperature": 0}

    def ask(prompt: str, is_long: bool) -> str:
        try:
            reply = client.post(
                f"{endpoint}/chat/completions",
                json={**body, "messages": [{"role": "user", "content": prompt}]},
            )
        except httpx.HTTPError:
            raise Busy(f"{endpoint} did not reply.") from None
        # Some reasoning models take no temperature.
        if (
            reply.status_code == 400
            and "temperature" in reply.text
            and body.pop("temperature", None) is not None
        ):
            raise Busy(f"{model} takes no temperature.")
        if not reply.is_success:
            kind = Busy if reply.status_code == 429 or reply.is_server_error else UserError
            advice = ": check TURNOUT_LLM_KEY and TURNOUT_LLM_ENDPOINT" if reply.status_code == 401 else ""
            raise kind(f"{endpoint} answered {reply.status_code} {reply.reason_phrase} for {model}{advice}.")
        try:
            return str(reply.json()["choices"][0]["message"].get("content") or "").replace("\0", "")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UserError(f"{endpoint} does not answer as OpenAI's chat API does.") from None

    return ask


def on_this_machine(model: str) -> Ask:
    from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

    from modeling.encoding import from_hub
    from modeling.neural import device, has_fast_bfloat16

    continues = not from_hub(AutoConfig, model).is_encoder_decoder
    precision = "auto" if has_fast_bfloat16(device()) else "float32"
    network = from_hub(
        AutoModelForCausalLM if continues else AutoModelForSeq2SeqLM, model, dtype=precision
    ).to(device())
    tokenizer = from_hub(AutoTokenizer, model)

    def ask(prompt: str, is_long: bool) -> str:
        if tokenizer.chat_template:
            prompt = tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}], add_generation_prompt=True, tokenize=False
            )
        inputs = tokenizer(
            prompt,
            return_tensors="pt",
            add_special_tokens=not tokenizer.chat_template,
            return_token_type_ids=False,
        ).to(device())
        length = inputs["input_ids"].shape[1]
        room = getattr(network.config, "max_position_embeddings", 10**9) - length
        if room < SHORT_REPLY_TOKENS:
            return ""
        most = min(LONG_REPLY_TOKENS, room) if is_long else SHORT_REPLY_TOKENS
        output = network.generate(**inputs, max_new_tokens=most, do_sample=False)[0]
        # A text or a list that was cut off would pass for a whole one.
        if is_long and len(output) - length * continues >= most:
            return ""
        return tokenizer.decode(output[length * continues :], skip_special_tokens=True).replace("\0", "")

    return ask
