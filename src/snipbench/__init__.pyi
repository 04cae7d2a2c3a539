from snipbench.errors import SnipbenchError
from snipbench.scoring.grading import Result
from snipbench.scoring.scorer import Scorer

__all__ = ["Result", "Scorer", "SnipbenchError"]
