"""Each kind of change, with the calls that it misses."""

import shop
import shop.extras  # breaking
from shop import models
from shop.extras import one, two  # breaking
from shop.made import _one
from shop.made import _two  # breaking
from shop.models import _helper  # breaking
from shop.models import legacy  # breaking

legacy()
one()
shop.extras.two()
shop.Model()  # silent trees
shop.Model(2, 30)
shop.Model(trees=10)
shop.Model(unheard_of=1)
shop.read("a", squeeze=True)  # breaking squeeze
shop.read("a", ",", True)  # breaking squeeze
shop.read("a", sep=";")
shop.Table().drop("a", 1)  # breaking axis
shop.Table().drop("a", axis=1)
shop.Table.drop(shop.Table(), "a")
shop.Table.drop(shop.Table(), "a", 1)  # breaking axis
shop.fit([], cuda=True)  # breaking cuda
shop.fit([], True)  # silent cuda
shop.load("a", colour=1)  # breaking colour
shop.load("a", cache=True)
shop.merge(1, 2, "left")  # silent how
shop.merge(1, 2, "left", on="a")  # breaking how
shop.merge(1, 2, how="left")
models.plot(1, colour="blue")  # breaking colour
models.plot(1, "blue")
models.save("a")  # breaking mode
models.save("a", "w")
models.scale([1], factor=3)
shop.Table().size  # breaking
method = shop.Table().melt  # breaking
models.Number(missing=1)  # breaking missing
models.Number(other=1)
models.Forest(depth=1)
models.best().train()  # silent rounds
models.span(1, closed="left")  # info closed
models.span(1, "left")  # breaking closed
models.span(1, other="left")
models.show(1, True)  # info wide
models.show(1, wide=True)
models.count(1, limit=1)  # silent exact
models.count(1, exact=True)  # silent limit
