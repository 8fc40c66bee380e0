"""The catalogue, and getting weights. The hub is a stand-in transport: no socket is opened."""

import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
import torch
from huggingface_hub import constants, set_client_factory
from huggingface_hub.utils._http import default_client_factory
from tabpfn.constants import ModelVersion
from tabpfn.errors import TabPFNLicenseError
from tabpfn.model_loading import ModelType, _get_model_source

import livekt_core as lk
from livekt_core.cli import main
from livekt_core.models import MODELS, comparable_models, load_model
from livekt_core.models.weights import weights_folder
from tests.models.small_classes import quiz
from tests.models.tiny_checkpoints import tiny_tabicl, tiny_tabpfn


@pytest.fixture
def hub(monkeypatch):
    """Call it with what the hub should do. It returns the list of requests made."""
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 50_000)
    monkeypatch.setenv("HF_TOKEN", "the-users-own")
    monkeypatch.setenv("TABPFN_NO_BROWSER", "1")
    monkeypatch.setattr("tabpfn.browser_auth.ensure_license_accepted", lambda _: True)

    def serve(reply):
        requests = []

        def handle(request):
            requests.append(request)
            if isinstance(reply, Exception):
                raise reply
            if callable(reply):
                return reply(request)
            if isinstance(reply, int):
                return httpx2.Response(reply)
            headers = {"ETag": '"1"', "X-Repo-Commit": "a" * 40, "Content-Length": str(len(reply))}
            return httpx2.Response(200, headers=headers, content=reply)

        set_client_factory(lambda: httpx2.Client(transport=httpx2.MockTransport(handle)))
        return requests

    yield serve
    set_client_factory(default_client_factory)


def test_the_catalogue_is_listed_without_torch():
    code = (
        "import sys, livekt_core.cli; from livekt_core.models import MODELS;"
        "[entry.is_ready for entry in MODELS.values()];"
        "assert not {'torch', 'sklearn', 'streamlit', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("version", ["2", "2.5", "2.6", "3", "3.5"])
def test_tabpfn_weights_are_the_librarys_defaults(version):
    entry = MODELS[f"tabpfn-{version}".removesuffix("-2")]
    source = _get_model_source(ModelVersion(f"v{version}"), ModelType.CLASSIFIER)
    assert entry.weights.repository == source.repo_id
    assert entry.weights.file_name == source.default_filename
    assert bool(entry.restriction) == entry.weights.needs_login == (version != "2")


def test_a_download_reports_progress_and_happens_once(hub, tmp_path):
    entry, shares = MODELS["tabicl"], []
    requests = hub(tiny_tabicl(tmp_path).read_bytes())
    assert entry not in comparable_models()

    entry.fetch(shares.append)

    assert len(shares) > 1
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert list(weights_folder().iterdir()) == [entry.weights.path]
    assert entry in comparable_models()
    for request in requests:
        assert request.url.path == f"/jingang/TabICL/resolve/main/{entry.weights.file_name}"
        assert "authorization" not in request.headers
        assert "torch" not in request.headers["user-agent"]
    requests.clear()
    assert load_model("tabicl") is load_model("tabicl")
    assert not requests


def test_naming_a_model_downloads_it(hub, tmp_path):
    hub(tiny_tabpfn(tmp_path).read_bytes())
    assert lk.predict(quiz(), model="tabpfn")["p_correct"].between(0, 1).all()


@pytest.mark.parametrize(
    ("name", "reply", "reason"),
    [
        ("tabicl", 403, r"refused the request \(HTTP 403\)"),
        ("tabpfn", 503, r"refused the request \(HTTP 503\)"),
        ("tabpfn", httpx2.ConnectTimeout("silence"), "did not answer"),
        ("tabicl", httpx2.ConnectError("no route"), "may be offline"),
        ("tabpfn-2.5", 401, "in HF_TOKEN"),
    ],
)
def test_a_refusal_says_why_and_what_to_do_after_one_short_try(hub, name, reply, reason):
    requests = hub(reply)
    with pytest.raises(lk.ModelError, match=f"{reason}.*livekt models {name} --file FILE"):
        load_model(name)
    [request] = requests
    assert request.extensions["timeout"]["connect"] <= 5
    assert not list(weights_folder().iterdir())


def test_a_blocked_download_host_is_given_one_short_try(hub):
    def reply(request):
        if request.url.host == "files.invalid":
            raise httpx2.ConnectTimeout("silence")
        headers = {"Location": "https://files.invalid/1", "ETag": '"1"', "X-Repo-Commit": "a" * 40}
        return httpx2.Response(302, headers=headers | {"X-Linked-Size": "9"})

    requests = hub(reply)
    with pytest.raises(lk.ModelError, match="did not answer"):
        load_model("tabicl")
    assert [one.extensions["timeout"]["connect"] for one in requests] == [5, 5]


def test_a_later_tabpfn_is_not_fetched_until_its_licence_is_accepted(hub, monkeypatch):
    def refuse(_repository):
        raise TabPFNLicenseError("No")

    monkeypatch.setattr("tabpfn.browser_auth.ensure_license_accepted", refuse)
    requests = hub(200)
    with pytest.raises(lk.ModelError, match=r"ux\.priorlabs\.ai.*TABPFN_TOKEN"):
        load_model("tabpfn-2.5")
    assert requests == []


def test_a_filters_web_page_is_not_kept_as_weights(hub):
    hub(b"<html>This site is blocked by your school</html>")
    with pytest.raises(lk.ModelError, match="does not hold the weights of a TabICL"):
        MODELS["tabicl"].fetch()
    assert not MODELS["tabicl"].is_ready


class LeavesAMarker:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return Path.touch, (self.marker,)


@pytest.mark.parametrize("name", ["tabicl", "tabpfn", "tabpfn-3.5"])
def test_pickled_code_is_refused_unrun(name, tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")  # as some ML set-ups have it
    marker, file = tmp_path / "marker", tmp_path / "weights.ckpt"
    torch.save({"config": LeavesAMarker(marker), "state_dict": {}}, file)

    with pytest.raises(lk.ModelError, match="Nothing in it was run"):
        MODELS[name].use_file(file)

    assert not marker.exists()
    torch.load(file, weights_only=False)
    assert marker.exists()


def test_a_wrong_file_leaves_the_kept_weights_alone(tmp_path):
    entry = MODELS["tabpfn"]
    entry.use_file(tiny_tabpfn(tmp_path))
    kept = entry.weights.path.read_bytes()
    for file, message in [
        (tiny_tabpfn(tmp_path, "tabpfn_v2_5"), "holds TabPFN 2.5, not TabPFN v2"),
        (tiny_tabicl(tmp_path), "does not hold the weights of a TabPFN"),
        (tmp_path / "absent.ckpt", "There is no file at"),
    ]:
        with pytest.raises(lk.ModelError, match=message):
            entry.use_file(file)
    assert entry.weights.path.read_bytes() == kept


def test_a_huge_file_is_refused_before_it_is_copied(tmp_path, monkeypatch):
    monkeypatch.setattr("livekt_core.models.weights.MAX_BYTES", 1000)
    with pytest.raises(lk.ModelError, match="too large"):
        MODELS["tabicl"].use_file(tiny_tabicl(tmp_path))
    assert not weights_folder().exists()


def test_a_regressors_weights_are_refused(tmp_path):
    with pytest.raises(lk.ModelError, match="TabICL classifier"):
        MODELS["tabicl"].use_file(tiny_tabicl(tmp_path, max_classes=0))


def test_new_weights_are_used_at_once(tmp_path):
    chances = []
    for seed in range(2):
        MODELS["tabicl"].use_file(tiny_tabicl(tmp_path, seed=seed))
        chances.append(lk.predict(quiz(), model="tabicl")["p_correct"].tolist())
    assert chances[0] != chances[1]


def test_livekt_models_lists_licences_weights_and_the_device(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("LIVEKT_DEVICE", "cpu")
    assert main(["models", "tabpfn-3.5", "--file", str(tiny_tabpfn(tmp_path, "tabpfn_v3_5"))]) == 0
    assert "excludes commercial and production use" in capsys.readouterr().out

    assert main(["models"]) == 0

    listing = " ".join(capsys.readouterr().out.split())
    assert "TabPFN 3.5 | Prior Labs non-commercial licence | ready" in listing
    assert "TabICL | BSD-3-Clause | no weights: livekt models tabicl" in listing
    assert "Built with PriorLabs-TabPFN" in listing
    assert "Device: cpu" in listing


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(lk.ModelError, match=r"no model called 'gpt'\. Choose one of: livekt"):
        load_model("gpt")
