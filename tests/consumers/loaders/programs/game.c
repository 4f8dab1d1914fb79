/* Answers the tests' commands. A struct is printed as the list of its members. */
#define LEVELSMITH_IMPLEMENTATION
#include "levelsmith.h"
#include "levelsmith.h"

static void text(const char *value) {
    if (!value) { printf("null"); return; }
    putchar('"');
    for (; *value; value++) {
        if ((unsigned char)*value < ' ' || *value == '"' || *value == '\\') printf("\\u%04x", (unsigned)*value);
        else putchar(*value);
    }
    putchar('"');
}

static void floats(const void *values, int count) {
    for (int i = 0; i < count; i++) printf("%c%.9g", i ? ',' : '[', (double)((const float *)values)[i]);
    putchar(']');
}

static void members(const ls_shape *shape, const void *value);

/* Returns the value's size. */
static size_t item(const ls_member *member, int lists, const char *value) {
    struct { const char *items; size_t count; } list;
    if (lists) {
        memcpy(&list, value, sizeof list);
        putchar('[');
        for (size_t i = 0; i < list.count; i++) {
            if (i) putchar(',');
            list.items += item(member, lists - 1, list.items);
        }
        putchar(']');
        return sizeof list;
    }
    switch (member->form) {
    case ls_as_bool: printf(*(const bool *)value ? "true" : "false"); return sizeof(bool);
    case ls_as_int: printf("%lld", (long long)*(const int64_t *)value); return sizeof(int64_t);
    case ls_as_float: printf("%.9g", (double)*(const float *)value); return sizeof(float);
    case ls_as_text: text(*(const char *const *)value); return sizeof(char *);
    case ls_as_vec2: floats(value, 2); return sizeof(LsVec2);
    case ls_as_vec3: case ls_as_scale: floats(value, 3); return sizeof(LsVec3);
    case ls_as_vec4: case ls_as_color: floats(value, 4); return sizeof(LsVec4);
    case ls_as_link: members(&ls_link_type, ((const LsLink *)value)->level ? value : NULL); return sizeof(LsLink);
    case ls_as_enum: text(member->shape->names[*(const int *)value]); break;
    case ls_as_struct: members(member->shape, value); break;
    case ls_as_optional: members(member->shape, *(const void *const *)value); break;
    }
    return member->shape->size;
}

static void members(const ls_shape *shape, const void *value) {
    if (!value) { printf("null"); return; }
    putchar('[');
    for (size_t i = 0; i < shape->count; i++) {
        if (i) putchar(',');
        item(&shape->members[i], shape->members[i].lists, (const char *)value + shape->members[i].offset);
    }
    putchar(']');
}

static void show_entity(const LsEntity *entity) {
    float matrix[16];
    LsVec3 offset = {1, 2, 3}, point = ls_to_world(entity, offset);
    ls_matrix(entity, matrix);
    putchar('['); members(&ls_entity_type, entity);
    putchar(','); text(ls_kind_names[entity->kind]);
    putchar(','); members(ls_kinds[entity->kind], &entity->fields);
    putchar(','); floats(matrix, 16);
    putchar(','); floats(&point, 3);
    putchar(']');
}

static void show_layer(const LsLayer *layer) {
    int count = 0;
    putchar('['); members(&ls_layer_type, layer); printf(",[");
    for (int i = -20; i < 20; i++) for (int j = -20; j < 20; j++) for (int axis = -1; axis < 2; axis++) {
        LsTile tile = axis < 0 ? ls_tile(layer, i, j) : ls_edge(layer, i, j, axis);
        if (!tile.type) continue;
        printf("%s[%d,%d,%d,", count++ ? "," : "", i, j, axis);
        text(tile.type->name);
        printf(",%d,%d,%d]", tile.turns, tile.piece, tile.variant);
    }
    printf("]]");
}

static void show(const LsLevel *level) {
    putchar('['); members(&ls_level_type, level);
    putchar(','); members(&ls_settings_type, &level->settings);
    printf(",[");
    for (size_t i = 0; i < level->entity_count; i++) { if (i) putchar(','); show_entity(level->entities[i]); }
    printf("],[");
    for (size_t i = 0; i < level->layer_count; i++) { if (i) putchar(','); show_layer(&level->layers[i]); }
    printf("]]");
}

static void use(const LsLevel *level) {
    int chests = 0;
    for (LsEntity *chest = NULL; (chest = ls_next(level, LS_KIND_CHEST, chest));) chests++;
    const LsEntity *full = ls_find(level, "full");
    const LsChest *chest = &full->fields.chest;
    const LsClass *odd = &ls_find(level, "odd")->fields.class_;
    LsVec3 point = {-0.5f, 9, 2.5f};
    printf("[%d,\"%s\",%s,", chests, ls_resolve(level, chest->guard)->name, ls_resolve(level, chest->guards.items[1]) ? "true" : "false");
    printf("%s,%d,", chest->metal == LS_CHEST_METAL_IRON ? "true" : "false", (int)chest->bag.drops.items[0].weight);
    printf("%d,%d,%d,", (int)full->components.health->max, (int)odd->hit_points, (int)odd->_2nd);
    printf("%g]", (double)ls_tile_at(level, &level->layers[0], point).type->fields.damage);
}

int main(void) {
    LsLevel *level = NULL;
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = 0;
        const char *path = line + 5;
        if (strncmp(line, "load", 4) == 0) {
            LsError error;
            ls_free(level);
            level = ls_load(path, &error);
            text(level ? NULL : error.message);
        } else if (strncmp(line, "live", 4) == 0) {
            LsChanges changes = ls_apply_live(level, path);
            printf("[[");
            for (size_t i = 0; i < changes.entities.count; i++) { if (i) putchar(','); text(changes.entities.items[i]); }
            printf("],%s,%s,", changes.settings ? "true" : "false", changes.layers ? "true" : "false");
            text(changes.error);
            putchar(']');
        } else if (strncmp(line, "tell", 4) == 0) {
            LsVec3 position = {1.5f, 2, -3};
            LsQuat rotation = {0, 1, 0, 0};
            ls_report_player(level, path, position, rotation);
            text(NULL);
        } else if (strncmp(line, "warn", 4) == 0) {
            text(level->warning);
        } else if (strncmp(line, "show", 4) == 0) {
            show(level);
        } else {
            use(level);
        }
        putchar('\n');
        fflush(stdout);
    }
    ls_free(level);
    return 0;
}
