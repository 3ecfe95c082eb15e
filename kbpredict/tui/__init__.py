"""Everything that a person sees in Textual. These two classes are for other apps to embed."""

from kbpredict.tui.suggester import PredictiveSuggester
from kbpredict.tui.widget import PredictiveInput

__all__ = ["PredictiveInput", "PredictiveSuggester"]
