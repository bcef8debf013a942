"""The service's OpenAPI schema, made from the model. The form is built from it too."""

from creditcell.describe import facts
from creditcell.inputs import CategoryInput, Input
from creditcell.model import Model
from creditcell.ratings import DECISIONS, RatingScale
from creditcell.results import REASONS, headings_of
from creditcell_addin.service.answers import Json
from creditcell_addin.service.applicants import MOST_APPLICANTS

_TEXT: Json = {"type": "string"}
_EXPLAIN = {
    "name": "explain",
    "in": "query",
    "description": "Add the points that each input gained or lost against the average borrower.",
    "schema": {"type": "boolean", "default": False},
}
_REFUSALS = {
    "400": "The body is not JSON.",
    "401": "The API key is missing or wrong.",
    "413": "The request is too large.",
    "422": "A field is missing, repeated or unreadable.",
}


def components(model: Model, scale: RatingScale, keyed: bool) -> Json:
    applicant = _object({one.name: _input(one) for one in model.inputs})
    applicant["description"] = "Every input, with null for a blank. Other fields are ignored."
    schemas = {
        "Applicant": applicant,
        "Result": _result(model, scale),
        "Model": _object({"name": _TEXT, "id": _TEXT, "trained": {**_TEXT, "format": "date"}}),
        "Refusal": _object({"model": _named("Model"), "detail": _TEXT, "fields": _list(_TEXT)}),
    }
    key = {"key": {"type": "apiKey", "in": "header", "name": "X-API-Key"}}
    return {"schemas": schemas, "securitySchemes": key if keyed else {}}


def description(model: Model) -> str:
    return "\n".join(f"- {label}: {fact}" for label, fact in facts(model))


def scoring(batch: bool, keyed: bool) -> Json:
    """What FastAPI cannot tell from a route's signature."""
    given, answer = _named("Applicant"), {"result": _named("Result")}
    if batch:
        given = {**_list(given), "maxItems": MOST_APPLICANTS}
        answer = {"results": _list(_named("Result"))}
    return {
        "parameters": [_EXPLAIN],
        "requestBody": {"required": True, **_content(given)},
        "responses": {
            "200": _content(_object({"model": _named("Model"), **answer})),
            **{
                status: {"description": why, **_content(_named("Refusal"))}
                for status, why in _REFUSALS.items()
            },
        },
        "security": [{"key": []}] * keyed,
    }


def _input(input_: Input) -> Json:
    """No `enum` and no limits, since a value that training never saw is scored, with a note."""
    if isinstance(input_, CategoryInput):
        return {
            "title": input_.label,
            "type": ["string", "number", "boolean", "null"],
            "examples": list(input_.categories),
        }
    about = f"Known range: {input_.written(input_.low)} to {input_.written(input_.high)}"
    about += "".join(f", code {input_.written(code)}" for code in input_.codes)
    kind: Json = {"type": ["number", "null"], "examples": [input_.typical]}
    if input_.dates:
        example = input_.written(input_.typical)
        kind = {"type": ["string", "null"], "format": "date", "examples": [example]}
    return {"title": input_.label, "description": about, **kind}


def _result(model: Model, scale: RatingScale) -> Json:
    choices = {
        "Rating": [grade.name for grade in scale.grades],
        "Decision": DECISIONS,
        "Predicted": [model.development.bad[0], model.development.good[0]],
    }
    fields: Json = {"reasons": {**_list(_TEXT), "maxItems": len(REASONS)}}
    for heading in headings_of(model, scale):
        if heading in choices:
            fields[heading.lower()] = {"enum": [*choices[heading], None]}
        elif heading not in REASONS:
            kind = "string" if heading == "Note" else "number"
            fields[heading.lower()] = {"type": [kind, "null"]}
    points = {"type": ["object", "null"], "additionalProperties": {"type": "number"}}
    return {**_object({**fields, "points": points}), "required": list(fields)}


def _object(fields: Json) -> Json:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _named(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
