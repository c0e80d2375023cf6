"""The mathematics of Descent Lab.

The files in this folder are the method itself: start at `loop.py`. The subfolders read formulas and tables, and
work out what a run means.
"""

from gd_core.custom import check_gradient, custom_loss
from gd_core.dataset import Dataset, read_dataset
from gd_core.descent import Batch, Run, descend, descend_many
from gd_core.errors import DataError, FormulaError, InputError
from gd_core.fit import Fit, Network, Separation, logistic_loss, network_loss, squared_loss
from gd_core.fit.ridges import descend_ridges
from gd_core.formula import Formula, parse, parse_number
from gd_core.line_search import Backtracking, ExactSearch
from gd_core.objective import Objective
from gd_core.optimizers import (
    BFGS,
    AdaDelta,
    AdaGrad,
    Adam,
    AdamW,
    ConjugateGradient,
    Lion,
    Momentum,
    NAdam,
    Nesterov,
    Newton,
    Plain,
    RAdam,
    RMSProp,
)
from gd_core.runs import end_points
from gd_core.schedules import BoldDriver, Cosine, ExponentialDecay, FractionalDecay, Redo, Schedule, StepDecay
from gd_core.verdict import Outcome, Reason, Verdict

__all__ = [
    "BFGS", "AdaDelta", "AdaGrad", "Adam", "AdamW", "Backtracking", "Batch", "BoldDriver", "ConjugateGradient",
    "Cosine", "DataError", "Dataset", "ExactSearch", "ExponentialDecay", "Fit", "Formula", "FormulaError",
    "FractionalDecay", "InputError", "Lion", "Momentum", "NAdam", "Nesterov", "Network", "Newton", "Objective",
    "Outcome", "Plain", "RAdam", "RMSProp", "Reason", "Redo", "Run", "Schedule", "Separation", "StepDecay", "Verdict",
    "check_gradient", "custom_loss", "descend", "descend_many", "descend_ridges", "end_points", "logistic_loss",
    "network_loss", "parse", "parse_number", "read_dataset", "squared_loss",
]  # fmt: skip
