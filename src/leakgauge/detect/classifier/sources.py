"""From a model's name to the folder that holds its files."""

from pathlib import Path

from leakgauge.detect.model_names import DEFAULT, DEFAULT_JUDGE, HubModel, parse_hub_name
from leakgauge.errors import ModelUnavailableError

BUNDLED = Path(__file__).with_name("bundled")
_BUNDLED_BY_NAME = {DEFAULT: BUNDLED, DEFAULT_JUDGE: Path(__file__).with_name("bundled_judge")}
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
INT8_WEIGHTS = "model.int8.safetensors"
TOKENIZER = "tokenizer.json"
VOCABULARY = "vocab.txt"
TOKENIZER_CONFIG = "tokenizer_config.json"

_TOKENIZER_FILES = (TOKENIZER, VOCABULARY, "vocab.json")
_HUB_FILES = [CONFIG, WEIGHTS, INT8_WEIGHTS, TOKENIZER_CONFIG, *_TOKENIZER_FILES, "merges.txt"]
_HUB_TIMEOUT_SECONDS = 10


def locate(name: str) -> Path:
    """The folder of a bundled model, a folder as it is, or a hub model's folder in the Hugging Face cache."""
    name = str(_BUNDLED_BY_NAME.get(name, name))
    folder = Path(name).expanduser()
    if not (name and folder.is_dir()):
        if not (hub_model := parse_hub_name(name)):
            raise ModelUnavailableError(f"The model {name!r} is neither a folder nor a Hugging Face id or id@revision.")
        folder = _from_hub(name, hub_model)
    if missing := _missing_file(folder):
        raise ModelUnavailableError(f"The model {name!r} has no {missing}.")
    return folder.absolute()


def weights_file(folder: Path) -> Path:
    return folder / INT8_WEIGHTS if (folder / INT8_WEIGHTS).is_file() else folder / WEIGHTS


def defining_files(folder: Path) -> list[Path]:
    """The files that decide what the model predicts."""
    names = (CONFIG, weights_file(folder).name, TOKENIZER_CONFIG, *_TOKENIZER_FILES)
    return [folder / name for name in names if (folder / name).is_file()]


def _missing_file(folder: Path) -> str | None:
    for path in (folder / CONFIG, weights_file(folder)):
        if not path.is_file():
            return path.name
    return None if any((folder / name).is_file() for name in _TOKENIZER_FILES) else TOKENIZER


def _from_hub(name: str, model: HubModel) -> Path:
    """The cache comes first, so a branch or a tag stays at the commit that was first fetched."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url, snapshot_download, try_to_load_from_cache

    repo_id, revision = model
    try:
        cached = try_to_load_from_cache(repo_id, CONFIG, revision=revision)
        if isinstance(cached, str) and not _missing_file(Path(cached).parent):
            return Path(cached).parent
        # The download itself would wait and retry for minutes on a hub that does not answer.
        url = hf_hub_url(repo_id, CONFIG, revision=revision)
        get_hf_file_metadata(url, timeout=min(constants.HF_HUB_ETAG_TIMEOUT, _HUB_TIMEOUT_SECONDS))
        return Path(snapshot_download(repo_id, revision=revision, allow_patterns=_HUB_FILES))
    except Exception as error:  # the hub client raises its own errors, its HTTP library's and the system's
        raise ModelUnavailableError(
            f"The model {name!r} is not a folder, and could not be fetched from Hugging Face ({type(error).__name__})."
        ) from error
