import re
import shutil
from pathlib import Path


def test_the_page_works_as_printed(samples, data, tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/guide/python.md").read_text()
    checks = data / "circom/programs/checks"
    for source, name in [
        (samples / "noir-square.json", "target/program.json"),
        (checks / "circuit.zkey", "main.zkey"),
        (checks / "circuit.wasm", "main_js/main.wasm"),
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(source, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["change"].value == 17
