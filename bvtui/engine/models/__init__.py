"""The built-in models. A new one is a file beside these and an entry here."""

from bvtui.engine.models.bagging import Bagging
from bvtui.engine.models.base import Model
from bvtui.engine.models.boosting import Boosting
from bvtui.engine.models.features import Features
from bvtui.engine.models.forest import Forest
from bvtui.engine.models.knn import Neighbours
from bvtui.engine.models.lasso import Lasso
from bvtui.engine.models.linear import Linear
from bvtui.engine.models.loess import Loess
from bvtui.engine.models.mean import MeanModel
from bvtui.engine.models.net import Net
from bvtui.engine.models.poly import Polynomial
from bvtui.engine.models.rbf import RadialBasis
from bvtui.engine.models.spline import Spline
from bvtui.engine.models.tree import Tree

_ALL = (
    Polynomial(),
    RadialBasis(),
    Features(),
    Linear(),
    Lasso(),
    Spline(),
    Loess(),
    Neighbours(),
    Tree(),
    Bagging(),
    Forest(),
    Boosting(),
    Net(),
    MeanModel(),
)
MODELS: dict[str, Model] = {model.name: model for model in _ALL}
