"""Models that are fitted to a table: linear and logistic regression, and a small neural network."""

from gd_core.fit.model import Model, minibatches
from gd_core.fit.network import Network, network_loss
from gd_core.fit.optimum import Separation
from gd_core.fit.regression import Fit, logistic_loss, squared_loss

__all__ = ["Fit", "Model", "Network", "Separation", "logistic_loss", "minibatches", "network_loss", "squared_loss"]
