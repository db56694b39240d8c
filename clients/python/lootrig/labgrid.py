"""A resource and drivers for labgrid. Name this module under imports in the environment's file."""

from typing import Any

import attr
from labgrid import step, target_factory
from labgrid.driver import Driver
from labgrid.protocol import PowerProtocol
from labgrid.resource import Resource

import lootrig


@target_factory.reg_resource
@attr.s(eq=False)
class LootrigNode(Resource):
    """Where a machine is. The fields are the arguments of lootrig.connect, with node for on, which YAML would take for true."""

    url: str | None = attr.ib(default=None)
    node: str | None = attr.ib(default=None)
    lab: str | None = attr.ib(default=None)
    server: str | None = attr.ib(default=None)
    allow: list[str] = attr.ib(factory=list)


@target_factory.reg_driver
@attr.s(eq=False)
class LootrigDriver(Driver):
    """A machine's screen, keyboard and mouse. It is open, and leased, while the driver is active."""

    bindings = {"place": LootrigNode}

    # Further arguments of lootrig.connect.
    options: dict[str, Any] = attr.ib(factory=dict)

    def on_activate(self) -> None:
        place = self.place
        self._node = lootrig.connect(place.url, on=place.node, lab=place.lab, server=place.server, allow=place.allow, **self.options)

    def on_deactivate(self) -> None:
        self._node.close()

    @Driver.check_active
    def get_node(self) -> lootrig.Node:
        return self._node


@target_factory.reg_driver
@attr.s(eq=False)
class LootrigPowerDriver(Driver, PowerProtocol):
    """The node's power control, for labgrid's strategies. The resource must allow power."""

    bindings = {"lootrig": LootrigDriver}

    @Driver.check_active
    @step()
    def on(self) -> None:
        self.lootrig.get_node().power.on()

    @Driver.check_active
    @step()
    def off(self) -> None:
        self.lootrig.get_node().power.off()

    @Driver.check_active
    @step()
    def cycle(self) -> None:
        self.lootrig.get_node().power.cycle()
