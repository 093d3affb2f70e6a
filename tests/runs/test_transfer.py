import numpy as np
import pytest
from PIL import Image, ImageDraw

import dnn_app_utils as dnn
from dnn_app_utils.runs import pretrained, transfer
from dnn_app_utils.runs.pretrained import WeightsMissing, weights_file
from dnn_app_utils.runs.resnet import resnet18


@pytest.fixture(scope="module")
def weights():
    try:
        return weights_file()
    except WeightsMissing:
        pytest.skip("needs ResNet-18's weights: call dnn.load_resnet18() once, while online")


@pytest.fixture(scope="module")
def resnet(weights):
    return dnn.load_resnet18()


def pytorch_scores(weights, images):
    torch = pytest.importorskip("torch", reason="needs PyTorch")
    from safetensors.torch import load_file

    F, w = torch.nn.functional, load_file(weights)

    def conv(x, name, norm, stride):
        filters = w[f"{name}.weight"]
        x = F.conv2d(x, filters, stride=stride, padding=filters.shape[-1] // 2)
        kinds = ("running_mean", "running_var", "weight", "bias")
        return F.batch_norm(x, *(w[f"{norm}.{kind}"] for kind in kinds))

    x = torch.tensor(images) / 255
    x = (x - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    x = F.max_pool2d(conv(x.permute(0, 3, 1, 2), "conv1", "bn1", 2).relu(), 3, 2, 1)
    for at in [f"layer{stage}.{block}" for stage in (1, 2, 3, 4) for block in (0, 1)]:
        halves = f"{at}.downsample.0.weight" in w
        y = conv(x, f"{at}.conv1", f"{at}.bn1", 2 if halves else 1).relu()
        kept = conv(x, f"{at}.downsample.0", f"{at}.downsample.1", 2) if halves else x
        x = (conv(y, f"{at}.conv2", f"{at}.bn2", 1) + kept).relu()
    return F.linear(x.mean((2, 3)), w["fc.weight"], w["fc.bias"]).numpy().T


@pytest.mark.parametrize("side", [224, 75])
def test_the_scores_are_pytorchs(weights, side):
    images = dnn.load_cats("drawn").subset([0, 1]).resized((side, side, 3)).images
    gap = dnn.load_resnet18(side=side).scores(images) - pytorch_scores(weights, images)
    assert np.abs(gap).max() < 1e-3


def test_it_names_a_cat_in_an_array_or_a_file(resnet, photographs, tmp_path):
    train_x, train_y, *_ = photographs
    cat = train_x[train_y[0] == 1][2]
    Image.fromarray(cat).save(tmp_path / "cat.png")
    names = dnn.name_photo(resnet, cat)
    assert names == dnn.name_photo(resnet, tmp_path / "cat.png")
    assert len(names) == 5 and names[0][1] >= names[4][1] > 0
    assert {"tabby", "tiger cat", "Egyptian cat", "Persian cat"} & dict(names).keys()


def test_features_are_what_the_last_layer_gets(resnet):
    digit = np.random.default_rng(0).integers(0, 256, (1, 20, 30), np.uint8)
    X, last = dnn.resnet_features(digit, side=224), resnet.layers[-1].parameters
    best = (last["W"] @ X + last["b"]).argmax()
    assert X.shape == (512, 1)
    assert dnn.imagenet_classes()[best] == dnn.name_photo(resnet, digit[0])[0][0]


def test_bad_pictures_are_named(resnet):
    with pytest.raises(ValueError, match="uint8"):
        dnn.name_photo(resnet, np.zeros((64, 64, 3)))
    with pytest.raises(ValueError, match="dnn.classify"):
        dnn.name_photo(dnn.lenet(), "cat.jpg")
    with pytest.raises(ValueError, match=r"picture\[None\]"):
        dnn.resnet_features(np.zeros((64, 64, 3), np.uint8))


def stripes(kind, random):
    """So fine that they blur to the same grey at 64x64."""
    picture = Image.new("RGB", (640, 640), "white")
    draw, offset = ImageDraw.Draw(picture), random.integers(10)
    for at in range(offset - 10, 650, 10):
        line = {"level": (0, at, 640, at), "upright": (at, 0, at, 640)}.get(kind)
        if line:
            draw.line(line, "black", 5)
    if kind == "plain":
        picture = Image.new("RGB", (640, 640), (120 + offset,) * 3)
    x, y = random.integers(600, size=2)
    ImageDraw.Draw(picture).rectangle((x, y, x + 20, y + 20), "red")
    return picture


def test_it_learns_from_the_original_files_and_then_needs_no_weights(
    weights, tmp_path, monkeypatch
):
    random = np.random.default_rng(0)
    for kind in ("level", "plain", "upright"):
        (tmp_path / "set" / kind).mkdir(parents=True)
        for i in range(5):
            stripes(kind, random).save(tmp_path / "set" / kind / f"{i}.png")
    run = dnn.train("transfer", dnn.load_images(tmp_path / "set"), out=tmp_path / "run")
    assert run.test_score().accuracy == 1

    monkeypatch.setenv("DNN_APP_WEIGHTS", str(tmp_path))
    stripes("upright", random).save(tmp_path / "new.png")
    answer = dnn.classify(tmp_path / "run", tmp_path / "new.png")
    assert answer.label == "upright" and answer.probability > 0.8


def test_the_last_layer_serves_many_uneven_classes():
    random = np.random.default_rng(0)
    centres = 5 + random.standard_normal((512, 30))
    labels = np.repeat(np.arange(30), [400] + [4] * 29)
    X, fresh = (
        centres[:, each] + 2 * random.standard_normal((512, len(each)))
        for each in (labels, np.arange(30))
    )
    W, b = transfer.train_last_layer(X, labels, 30)
    assert ((W @ fresh + b).argmax(axis=0) == np.arange(30)).mean() > 0.9


def test_the_layers_and_names_need_no_weights():
    biases = 4800  # of our convolutions; the published ones have none
    assert resnet18().parameter_count - biases == 11_689_512
    names = dnn.imagenet_classes()
    assert len(set(names)) == 1000 and names[281] == "tabby"


def test_a_folder_of_weights_is_only_read(weights, tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(weights.read_bytes())
    monkeypatch.setattr(pretrained, "from_hub", None)
    assert dnn.fetch_resnet18(tmp_path)
    monkeypatch.setenv("DNN_APP_WEIGHTS", str(tmp_path))
    assert [weights_file()] == list(tmp_path.iterdir())


def test_a_missing_or_wrong_file_is_named(tmp_path, capsys):
    assert not dnn.fetch_resnet18(tmp_path)
    assert str(tmp_path / "model.safetensors") in capsys.readouterr().out
    (tmp_path / "model.safetensors").write_text("<html>Please sign in</html>")
    with pytest.raises(ValueError, match="model.safetensors is incomplete, or is not"):
        dnn.load_resnet18(tmp_path)


def test_offline_it_says_how_to_get_them(tmp_path, monkeypatch):
    monkeypatch.delenv("DNN_APP_WEIGHTS", raising=False)
    monkeypatch.setattr(pretrained, "shipped", lambda name: tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="download failed.*by hand.*HF_ENDPOINT"):
        dnn.train("transfer")
