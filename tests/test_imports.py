"""No circle of modules, counting imports that are made only for types or inside functions."""

from graphlib import CycleError, TopologicalSorter

import grimp


def circle_in(graph):
    """The modules of one circle, each importing the next, or None."""
    imports = {each: graph.find_modules_directly_imported_by(each) for each in sorted(graph.modules)}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return None


def test_the_package_has_no_circle():
    assert circle_in(grimp.build_graph("rulecard", cache_dir=None)) is None


def test_a_circle_is_found_through_imports_for_types_and_inside_functions(tmp_path, monkeypatch):
    (package := tmp_path / "ring").mkdir()
    (package / "__init__.py").write_text("")
    (package / "a.py").write_text("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from ring import b\n")
    (package / "b.py").write_text("def later():\n    import ring.c\n")
    (package / "c.py").write_text("from ring.a import TYPE_CHECKING\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert set(circle_in(grimp.build_graph("ring", cache_dir=None))) == {"ring.a", "ring.b", "ring.c"}
