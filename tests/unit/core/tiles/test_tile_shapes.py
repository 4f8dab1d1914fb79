import pytest

from levelsmith.core.tiles.shapes import faces_of


@pytest.mark.parametrize("piece", range(6))
@pytest.mark.parametrize("shape", ["wall", "path"])
def test_no_two_faces_have_the_same_corners(shape, piece):
    corners = [frozenset(face.points) for face in faces_of(shape, (0.5, 0.5, 0.5), piece)]
    assert len(set(corners)) == len(corners)
