from somni import Somni

# Under --strict, mypy fails if this is not an error.
Somni().session().recall(7)  # type: ignore[arg-type]
