"""The addresses that the page uses."""

import mimetypes
import secrets
from hashlib import sha256
from typing import Any

from flask import Flask, Response, abort, request
from itsdangerous import BadSignature, Signer
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from werkzeug.exceptions import HTTPException

from l2bench.experiment.plan import for_page
from l2bench.experiment.script import MAX_TRIALS
from l2bench.experiment.store import Refused, Store

MAX_REQUEST_BYTES = 4096
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_SHOWN = {"task", "title", "text", "options", "pause", "levels"}  # of a phase


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    step: int = Field(ge=0, le=2 * MAX_TRIALS)
    choice: str | None = None
    rt: int | None = Field(default=None, ge=0, lt=2**53)


def make_app(store: Store) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which cannot run
    app = Flask(__name__)
    script, sound_files = store.script, set(store.sounds.values())
    # Signed, so that the server picks every secret and yet stores nothing before enrolment.
    signer = Signer(store.signing_key, digest_method=sha256)

    def secret() -> str:
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        try:
            return signer.unsign(token).decode()
        except BadSignature:
            abort(401)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/sounds/<name>")
    def sound(name: str) -> Response:
        if f"sounds/{name}" not in sound_files:
            abort(404)
        return Response(store.files[f"sounds/{name}"], mimetype="audio/wav")

    @app.get("/api/experiment")
    def experiment() -> dict[str, Any]:
        return {
            "id": sha256(store.signing_key.encode()).hexdigest()[:16],
            "title": script.title,
            "words": script.words.model_dump(),
            "phases": [
                {"name": name, **phase.model_dump(include=_SHOWN)}
                for name, phase in script.phases.items()
            ],
            "token": signer.sign(secrets.token_urlsafe(24)).decode(),
        }

    @app.put("/api/participant")
    def participant() -> dict[str, Any]:
        progress = store.enrol(secret())
        steps = [for_page(s, script.phases[s.phase], store.sounds) for s in progress.steps]
        return {"listener": progress.listener, "steps": steps, "next": progress.next}

    @app.post("/api/answers")
    def answers() -> dict[str, Any]:
        who, answer = secret(), Answer.model_validate_json(request.get_data())
        store.answer(who, answer.step, answer.choice, answer.rt)
        return {"saved": answer.step}

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    app.register_error_handler(ValidationError, lambda _: ({"error": "Malformed answer."}, 400))
    app.register_error_handler(Refused, lambda error: ({"error": str(error)}, 409))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.name}, error.code))
    return app
