"""Everything that the checks install. Add to these lists; environments are rebuilt when they change."""

# Each supported bpy wheel, oldest first, and the one Python it is built for.
BPY_PYTHONS = {"4.2": "3.11", "4.5": "3.11", "5.2": "3.13", "5.3": "3.13"}
BPY_EXTRAS = {"4.2": ["numpy<2"]}

# Pinned, because a new release of either brings new findings.
LINT_PACKAGES = ["ruff==0.17.8", "mypy==2.5.0", "types-PyYAML", "numpy==2.3.*"]
# The oldest Blender's, so that mypy notices what only newer ones have.
LINT_PACKAGES += ["fake-bpy-module-4.2==20260730"]

# For every test suite, beside the dependencies in pyproject.toml.
TEST_PACKAGES = ["pytest==9.2.*", "hypothesis==6.177.*", "jsonschema"]
# What Blender brings along, for the suites that run without it.
BUNDLED_WITH_BLENDER = ["zstandard"]

# The libraries that the engines are built on, for the consumers suite alone. raylib needs a window with OpenGL.
# The window tests run the example game on the same raylib.
CONSUMER_PACKAGES = ["raylib==6.2.*"]
CONSUMER_APT_PACKAGES = ["g++", "libyaml-cpp-dev", "xvfb", "xauth", "libgl1-mesa-dri", "libglx-mesa0"]
CONSUMER_NPM_PACKAGES = [
    "@babylonjs/core@8.56.2",
    "gltf-validator@2.0.0-dev.3.10",
    "playcanvas@2.24.3",
    "recast-navigation@0.44.0",
    "three@0.188.0",
]

# The compilers for the generated loaders. cargo builds offline, from Debian's copies of the crates.
LOADER_APT_PACKAGES = ["g++", "librust-serde-derive-dev", "librust-serde-json-dev"]
LOADER_CONDA_PACKAGES = ["dotnet-sdk=10.*"]
LOADER_NPM_PACKAGES = ["json-schema-to-typescript@16.0.0", "quicktype-core@26.0.0", "typescript@7.1.2"]

# What the bpy wheel loads from a Linux system, and the Debian package that holds it.
BPY_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libSM.so.6": "libsm6",
    "libX11.so.6": "libx11-6",
    "libXfixes.so.3": "libxfixes3",
    "libXi.so.6": "libxi6",
    "libXrender.so.1": "libxrender1",
    "libXt.so.6": "libxt6",
    "libXxf86vm.so.1": "libxxf86vm1",
    "libgomp.so.1": "libgomp1",
    "libxkbcommon.so.0": "libxkbcommon0",
}

# Debian's releases whose Blender the window tests can use, and what is installed in their private roots.
DEBIAN_RELEASES = ["trixie", "sid"]
DEBIAN_ROOT_PACKAGES = [
    "blender",
    "git",
    "libegl1",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libxcursor1",
    "libxi6",
    "libxkbcommon0",
    "python3-cattr",
    "python3-numpy",
    "python3-requests",
]
