"""How an error is scored and split."""

from bvtui.engine.losses.classes import Brier, Log, ZeroOne
from bvtui.engine.losses.loss import Loss
from bvtui.engine.losses.squared import Squared
from bvtui.options.kinds import Choice
from bvtui.options.option import Option

LOSSES: dict[str, Loss] = {loss.name: loss for loss in (Squared(), ZeroOne(), Log(), Brier())}
_SPELLINGS = {"0-1": "zero-one", "0/1": "zero-one", "01": "zero-one", "zero_one": "zero-one", "0-1_loss": "zero-one"}
_SPELLINGS |= {"log_loss": "log", "logloss": "log", "log-loss": "log", "cross-entropy": "log", "mse": "squared"}
_SPELLINGS |= {"neg_log_loss": "log", "neg_brier_score": "brier", "neg_mean_squared_error": "squared"}
_SPELLINGS |= {"accuracy": "zero-one"}
LOSS = Option(
    name="loss",
    group="Model",
    kind=Choice(lambda: tuple(LOSSES), tuple(_SPELLINGS.items())),
    help="How an error is scored: squared for a quantity, and for classes zero-one unless given.",
)
