"""The package's own importer gives what Python's would."""

import os
import py_compile
from importlib.util import module_from_spec

import pytest

from ix_hooks.core.quick_import import Finder


def load(folder, name):
    spec = Finder().find_spec(f"ix_hooks.{name}", [str(folder)])
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def compiled(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    os.utime(file, (1000, 1000))
    return py_compile.compile(file, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)


def test_bytecode_is_used_while_its_source_has_the_same_time_and_size(tmp_path):
    source = tmp_path / "tax.py"
    bytecode = compiled(source, "RATE = 1")
    source.write_text("RATE = 2")
    os.utime(source, (1000, 1000))
    module = load(tmp_path, "tax")
    assert (module.RATE, module.__file__, module.__cached__) == (1, str(source), bytecode)


@pytest.mark.parametrize(("text", "changed_at"), [("RATE = 20", 1000), ("RATE =20", 1001)])
def test_an_edited_source_is_compiled_again(tmp_path, text, changed_at):
    source = tmp_path / "tax.py"
    compiled(source, "RATE = 1")
    source.write_text(text)
    os.utime(source, (changed_at, changed_at))
    assert load(tmp_path, "tax").RATE == 20


@pytest.mark.parametrize("spoil", [os.remove, lambda path: os.truncate(path, 0)])
def test_bytecode_may_be_absent_or_empty(tmp_path, spoil):
    spoil(compiled(tmp_path / "tax.py", "RATE = 1"))
    assert load(tmp_path, "tax").RATE == 1


def test_a_package_knows_its_folder(tmp_path):
    compiled(tmp_path / "shop/__init__.py", "")
    assert load(tmp_path, "shop").__path__ == [str(tmp_path / "shop")]


def test_other_packages_and_missing_modules_are_left_to_python(tmp_path):
    compiled(tmp_path / "tax.py", "")
    assert Finder().find_spec("shop.tax", [str(tmp_path)]) is None
    assert Finder().find_spec("ix_hooks.cart", [str(tmp_path)]) is None
