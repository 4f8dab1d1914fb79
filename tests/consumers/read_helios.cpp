// Converts each value of Helios's files to the type that the engine asks for, and prints it as "path value".
// A value of the wrong type throws, as it does in the engine.
#include <yaml-cpp/yaml.h>

#include <cstdint>
#include <iostream>
#include <set>
#include <string>

using Keys = std::set<std::string>;
const Keys texts = {"name",      "projection", "clear_mode", "render_schedule", "mesh_path",     "material_path",
                    "body_type", "scene_name", "scene_path", "class",           "Project",       "AssetPath",
                    "FilePath",  "Type",       "PresentMode", "PostProcessing", "AssetRegistry", "ScriptAssembly"};
const Keys vectors = {"position", "scale", "color", "half_extents", "offset"};

void print(const std::string& path, const std::string& key, const YAML::Node& node) {
    const int length = key == "rotation" ? 4 : vectors.count(key) ? 3 : 0;
    if (length) {
        std::cout << path;
        for (int index = 0; index < length; ++index) std::cout << ' ' << node[index].as<float>();
        std::cout << '\n';
    } else if (node.IsMap()) {
        for (const auto& entry : node) {
            const auto name = entry.first.as<std::string>();
            print(path.empty() ? name : path + '.' + name, name, entry.second);
        }
    } else if (node.IsSequence()) {
        for (const auto& item : node) print(item[key == "entities" ? "name" : "FilePath"].as<std::string>(), "", item);
    } else if (texts.count(key)) {
        std::cout << path << " \"" << node.as<std::string>() << "\"\n";
    } else if (key == "Handle" || key == "StartingScene") {
        std::cout << path << ' ' << node.as<uint64_t>() << '\n';
    } else if (key == "flags" || key == "mask") {
        std::cout << path << ' ' << node.as<uint32_t>() << '\n';
    } else if (key == "order" || key == "sort_order" || key == "Multiplier") {
        std::cout << path << ' ' << node.as<int32_t>() << '\n';
    } else {
        std::cout << path << ' ' << node.as<float>() << '\n';
    }
}

int main(int count, char** paths) {
    for (int index = 1; index < count; ++index) print("", "", YAML::LoadFile(paths[index]));
}
