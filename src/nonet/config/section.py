"""The base of all config sections."""

import os
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict


class UserPath(str):
    """The value of a key that names a file or folder which the study reads."""


LocalPath = Annotated[str, AfterValidator(lambda path: UserPath(os.path.expanduser(path)))]  # noqa: PTH111


class Section(BaseModel):
    """Unknown keys are errors. A key's docstring becomes its comment in `config/reference.yaml`."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)
