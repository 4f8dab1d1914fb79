"""The sums behind the overlay and the budgets. Both use these estimates, so that they agree."""

from collections.abc import Hashable
from dataclasses import dataclass, field

_TRIANGLE_BYTES = 3 * (32 + 4)
"""Three vertices of its own with a position, a normal and texture coordinates, and their indices."""


@dataclass
class Cost:
    triangles: int = 0
    draw_calls: int = 0
    """One for each material of each mesh that is drawn: what an engine needs without batching or culling."""
    buffers: dict[Hashable, int] = field(default_factory=dict)
    """The bytes of each mesh and texture, which is in memory once however often it is drawn."""
    materials: set[Hashable] = field(default_factory=set)
    """Where they are known: meshes that are joined take one draw call for each."""

    @classmethod
    def of_mesh(cls, key: Hashable, triangles: int, materials: int) -> "Cost":
        return cls(triangles, materials, {key: triangles * _TRIANGLE_BYTES})

    @property
    def gpu_bytes(self) -> int:
        return sum(self.buffers.values())

    def add(self, other: "Cost", times: int = 1) -> None:
        self.triangles += other.triangles * times
        self.draw_calls += other.draw_calls * times
        self.buffers |= other.buffers
        self.materials |= other.materials

    def add_texture(self, key: Hashable, width: int, height: int) -> None:
        """Four bytes a pixel, and a third more for mipmaps."""
        self.buffers[key] = width * height * 4 * 4 // 3
