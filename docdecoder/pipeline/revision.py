"""The last steps for a document, which are taken again whenever the user decides or types.

They start from the same seeds each time, so the result is that of a fresh run. Only a sentence that
comes out otherwise is parsed, aligned, edited and judged anew: the rest is remembered.
"""

from collections.abc import Mapping
from copy import deepcopy

from docdecoder.core.progress import Stopwatch
from docdecoder.core.results import DocumentResult
from docdecoder.pipeline.anneal.editing import EditSearch
from docdecoder.pipeline.explain import explain
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.typed import Typed


class Revision:
    """Made once the document's wordings are chosen. It serves one thread at a time."""

    def __init__(self, document: DocumentState) -> None:
        self.document = document
        self._annealer = deepcopy(document.annealer)  # with its random stream where it is now

    def search(self, stopwatch: Stopwatch) -> None:
        document, setup = self.document, self.document.setup
        for index, pool in enumerate(document.pools):
            pool.restart(document.typed.clean(index))
        is_searched = setup.search.steps != 0 and not setup.options.segmentation
        if is_searched and setup.profile.method.reinflect and setup.features:
            EditSearch(document, stopwatch).run()

    def revise(self, accepts: Mapping[str, bool], typed: Mapping[str, str]) -> DocumentResult:
        document = self.document
        document.verdicts.take(accepts)
        document.typed = Typed(typed, document.passage, document.verdicts)
        document.annealer, document.made = deepcopy(self._annealer), []
        self.search(Stopwatch())
        return explain(document)
