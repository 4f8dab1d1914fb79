"""Shows what the selected camera entity sees, in the viewport's bottom right corner."""

import bpy
import gpu
from gpu_extras.presets import draw_texture_2d
from mathutils import Matrix

from ..core.cache import UNTIL_EDIT, UNTIL_UNREGISTER
from ..core.project.sections.camera import Camera
from ..scene.storage import entities, levels
from .labels import Labels
from .overlay import screen_layer
from .shapes import loop, rectangle
from .sketch import Sketch

_MARGIN = 16


_buffers: dict[int, gpu.types.GPUOffScreen] = UNTIL_UNREGISTER.keep({})
_made_from: dict[int, object] = UNTIL_EDIT.keep({})
"""By the address of a region. A picture is rendered again only when the scene changes, not when the view does."""


def frame_in(context: bpy.types.Context) -> tuple[int, int, int, int]:
    """Return the preview's left, bottom, width and height. It keeps clear of the sidebar, and shrinks to fit."""
    region, scale = context.region, context.preferences.system.pixel_size or 1
    sidebar = next(other for other in context.area.regions if other.type == "UI")
    right = min(region.width, sidebar.x - region.x) if sidebar.width > 1 and sidebar.x > region.x else region.width
    width, height = levels.project_of(context.scene).section(Camera).preview
    zoom = min(scale, right * 0.6 / width, region.height * 0.6 / height)
    width, height, margin = max(round(width * zoom), 1), max(round(height * zoom), 1), round(_MARGIN * scale)
    return right - margin - width, margin, width, height


@screen_layer(order=90)
def _draw_preview(context: bpy.types.Context, labels: Labels) -> None:
    camera, region = _previewed_camera(context), context.region.as_pointer()
    if camera is None:
        _buffers.pop(region, None)
        return
    left, bottom, width, height = frame_in(context)
    buffer = _buffers.get(region)
    if buffer is None or (buffer.width, buffer.height) != (width, height):
        buffer = _buffers[region] = gpu.types.GPUOffScreen(width, height, format="RGBA16F")
        _made_from.pop(region, None)
    shading = context.space_data.shading
    view = (camera.session_uid, camera.matrix_world.copy(), context.scene.frame_current_final)
    made_from = (view, shading.type, shading.light, shading.color_type)
    if _made_from.get(region) != made_from:
        _render(context, camera, buffer)
        _made_from[region] = made_from
    blend = gpu.state.blend_get()
    gpu.state.blend_set("NONE")
    draw_texture_2d(buffer.texture_color, (left, bottom), width, height)
    gpu.state.blend_set(blend)
    right, top, border = left + width, bottom + height, Sketch()
    color = levels.project_of(context.scene).kind(entities.kind_name(camera)).color
    border.add_lines(loop(rectangle(left, bottom, right, top)), (*color, 1))
    border.draw_on_top(line_width=2)
    labels.add(camera.name, left + width / 2, top + 3 * labels.scale, color)


def _previewed_camera(context: bpy.types.Context) -> bpy.types.Object | None:
    obj = context.view_layer.objects.active
    is_camera = entities.is_entity(obj) and obj.type == "CAMERA" and obj.select_get()
    is_wanted = context.window_manager.levelsmith_view.show_preview and context.region_data.view_perspective != "CAMERA"
    return obj if is_camera and is_wanted else None


def _render(context: bpy.types.Context, camera: bpy.types.Object, buffer: gpu.types.GPUOffScreen) -> None:
    """The game keeps the vertical field of view whatever the picture's shape, so the preview does too."""
    render = context.scene.render
    projection = camera.calc_matrix_camera(
        context.view_layer.depsgraph,
        x=render.resolution_x,
        y=render.resolution_y,
        scale_x=render.pixel_aspect_x,
        scale_y=render.pixel_aspect_y,
    )
    projection[0][0] = projection[1][1] * buffer.height / buffer.width
    position, rotation, _ = camera.matrix_world.decompose()
    view = Matrix.LocRotScale(position, rotation, None).inverted_safe()
    viewport = (context.scene, context.view_layer, context.space_data, context.region)
    # Blender 4 draws a texture in a viewport as linear colours, and Blender 5 as the display's.
    buffer.draw_view3d(*viewport, view, projection, do_color_management=bpy.app.version >= (5, 0))
