"""An arch and a staircase, as points and faces in Blender's axes."""


def extruded(profile, left, right):
    """Return a solid that has an anticlockwise outline in Y and Z, from one X to another."""
    count = len(profile)
    points = [(x, y, z) for x in (left, right) for y, z in profile]
    sides = [(at, (at + 1) % count, (at + 1) % count + count, at + count) for at in range(count)]
    return points, [*sides, tuple(reversed(range(count))), tuple(range(count, 2 * count))]


def arch():
    """It is 1 thick along X, 4 wide and 3 high. Its opening is 2 wide, and 2.5 high in the middle."""
    opening = [(-1, 0), (-1, 2), (0, 2.5), (1, 2), (1, 0)]
    return extruded([(-2, 0), *opening, (2, 0), (2, 3), (-2, 3)], -0.5, 0.5)


def stairs(rise=0.4):
    """Five steps of 0.5 rise toward +Y to a landing that ends at 6. Their edges are cut off too steeply to climb."""
    steps = [((n / 2, n * rise), (n / 2, (n + 1) * rise - 0.15), (n / 2 + 0.08, (n + 1) * rise)) for n in range(5)]
    return extruded([(6, 0), (6, 5 * rise), *reversed([point for step in steps for point in step])], -1, 1)
