"""Rules for the source as a whole, beside the layers that import-linter holds."""

from graphlib import TopologicalSorter

import grimp

PACKAGES = ("gui", "scoring")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "gui.widgets.report_dialog" in imports["gui.publishing"]
    TopologicalSorter(imports).prepare()  # Raises CycleError, which names the modules.
