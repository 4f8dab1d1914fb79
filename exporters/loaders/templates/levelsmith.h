// Loads Levelsmith's JSON levels. It is C99 and C++, and needs no library. In one source file:
//
//     #define LEVELSMITH_IMPLEMENTATION
//     #include "levelsmith.h"
//
// All text is UTF-8. What a level holds belongs to it, and lasts until ls_free or a live change to it.

// clang-format off
#ifndef LEVELSMITH_H
#define LEVELSMITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct LsVec2 { float x, y; } LsVec2;
typedef struct LsVec3 { float x, y, z; } LsVec3;
typedef struct LsVec4 { float x, y, z, w; } LsVec4;
typedef LsVec4 LsQuat;

/* sRGB from 0 to 1, not premultiplied. */
typedef struct LsColor { float r, g, b, a; } LsColor;

/* A level's name and an entity's id. Both are NULL if the link is not set. */
typedef struct LsLink { const char *level, *entity; } LsLink;

typedef struct LsTextList { const char **items; size_t count; } LsTextList;

//@ types

typedef struct LsEntity {
    const char *id;
    const char *name;
    /* An id, or NULL. The transform is in world space all the same. */
    const char *parent;
    LsVec3 position;
    LsQuat rotation;
    LsVec3 scale;
    LsTextList tags;
    /* Each is NULL unless the entity has it. */
    LsComponents components;
    //@ entity_keys
    LsKind kind;
    /* The member that is named after the kind. */
    union {
        //@ fields
    } fields;

    struct ls_block *memory;
} LsEntity;

typedef struct LsTile {
    /* NULL where there is no tile. */
    const LsTileType *type;
    /* Quarter turns, anticlockwise from above. */
    int turns;
    /* 0 to 5: single, end, straight, corner, T, crossing. */
    int piece;
    int variant;
} LsTile;

/* It starts at the lowest corner of cell (i, j), and runs along i (axis 0) or j (axis 1). */
typedef struct LsEdge { int i, j, axis, number, turns, variant; } LsEdge;

typedef struct LsPalette { LsTileType *items; size_t count; } LsPalette;

typedef struct LsLayer {
    const char *name;
    float height;
    /* The side of a cell. */
    float tile_size;
    LsPalette palette;
    bool visible;
    /* Every filled cell is within this rectangle. */
    int first_i, first_j, width, depth;
    /* The edges that have a wall. ls_edge tells which. */
    LsEdge *edges;
    size_t edge_count;
    /* Goes up with each live change to this layer. */
    unsigned revision;

    int *cells;
} LsLayer;

typedef struct LsError { char message[512]; } LsError;

typedef struct LsLevel {
    const char *id;
    const char *name;
    LsSpace space;
    LsSettings settings;
    /* In the order of their ids. An entity keeps its address until it is removed. */
    LsEntity **entities;
    size_t entity_count;
    LsLayer *layers;
    size_t layer_count;
    /* Names the last kind or enum value that was passed over, because this loader lacks it. Or NULL. */
    const char *warning;

    LsError warning_memory;
    struct ls_block *memory, *settings_memory, *layer_memory, *change_memory;
    char live_header[128];
    long live_offset;
} LsLevel;

/* What one call of ls_apply_live did. It lasts until the next. */
typedef struct LsChanges {
    /* The id from each line that set or removed an entity. ls_find tells which. */
    LsTextList entities;
    bool settings;
    bool layers;
    /* Why a line was skipped, or NULL. */
    const char *error;
} LsChanges;

/* These return NULL if the level can't be read, and say why in `error` unless that is NULL. */
LsLevel *ls_load(const char *path, LsError *error);
LsLevel *ls_parse(const char *text, size_t length, const char *file_name, LsError *error);
void ls_free(LsLevel *level);

/* NULL if no entity has this id. */
LsEntity *ls_find(const LsLevel *level, const char *id);
/* for (LsEntity *door = NULL; (door = ls_next(level, LS_KIND_DOOR, door));) */
LsEntity *ls_next(const LsLevel *level, LsKind kind, const LsEntity *previous);
/* NULL if the link is not set, or doesn't lead to an entity of this level. */
LsEntity *ls_resolve(const LsLevel *level, LsLink link);

/* Translation * rotation * scale, column by column, as OpenGL has it. */
void ls_matrix(const LsEntity *entity, float matrix[16]);
/* Takes an offset in the entity's own axes to a point in the world. */
LsVec3 ls_to_world(const LsEntity *entity, LsVec3 offset);

LsTile ls_tile(const LsLayer *layer, int i, int j);
LsTile ls_edge(const LsLayer *layer, int i, int j, int axis);
/* The tile above or below a point. */
LsTile ls_tile_at(const LsLevel *level, const LsLayer *layer, LsVec3 point);

/* Call it each frame to follow the editor. `project` is the folder of levelsmith.toml. */
LsChanges ls_apply_live(LsLevel *level, const char *project);
/* Tells the editor where the player's feet are. */
void ls_report_player(const LsLevel *level, const char *project, LsVec3 position, LsQuat rotation);

#ifdef __cplusplus
}
#endif

#endif /* LEVELSMITH_H */

#if defined(LEVELSMITH_IMPLEMENTATION) && !defined(LEVELSMITH_IMPLEMENTED)
#define LEVELSMITH_IMPLEMENTED

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4996) /* It wants fopen_s, which would keep the editor from writing. */
#endif

enum { ls_version = 1, ls_deepest = 128, ls_farthest_cell = 1000000, ls_most_cells = 2048 * 2048 };

/* Enums are filled in as ints, so this fails to compile with -fshort-enums. */
typedef char ls_enums_are_ints[sizeof(LsKind) == sizeof(int) ? 1 : -1];

/* ---- What each struct holds ---- */

typedef enum ls_form {
    ls_as_bool, ls_as_int, ls_as_float, ls_as_text, ls_as_vec2, ls_as_vec3, ls_as_vec4, ls_as_scale,
    ls_as_color, ls_as_link, ls_as_enum, ls_as_struct, ls_as_optional
} ls_form;

/* A struct with its members, or an enum with its names. */
typedef struct ls_shape {
    size_t size, count;
    const struct ls_member *members;
    const char *const *names;
} ls_shape;

typedef struct ls_member {
    const char *key;
    size_t offset;
    ls_form form;
    /* How many lists lie around the form. */
    int lists;
    const ls_shape *shape;
    /* The default as JSON, or NULL if the key is required. */
    const char *fallback;
} ls_member;

//@ tables

static const ls_shape *const ls_kinds[] = {
    //@ kinds
};

static const ls_member ls_link_members[] = {
    {"level", offsetof(LsLink, level), ls_as_text, 0, NULL, NULL},
    {"entity", offsetof(LsLink, entity), ls_as_text, 0, NULL, NULL},
};
static const ls_shape ls_link_type = {sizeof(LsLink), 2, ls_link_members, NULL};

static const ls_member ls_entity_members[] = {
    {"id", offsetof(LsEntity, id), ls_as_text, 0, NULL, NULL},
    {"name", offsetof(LsEntity, name), ls_as_text, 0, NULL, "null"},
    {"parent", offsetof(LsEntity, parent), ls_as_text, 0, NULL, "null"},
    {"position", offsetof(LsEntity, position), ls_as_vec3, 0, NULL, NULL},
    {"rotation", offsetof(LsEntity, rotation), ls_as_vec4, 0, NULL, "[0, 0, 0, 1]"},
    {"scale", offsetof(LsEntity, scale), ls_as_vec3, 0, NULL, "[1, 1, 1]"},
    {"tags", offsetof(LsEntity, tags), ls_as_text, 1, NULL, "[]"},
    {"components", offsetof(LsEntity, components), ls_as_struct, 0, &ls_components_type, "{}"},
    //@ entity_members
};
static const ls_shape ls_entity_type = {
    sizeof(LsEntity), sizeof ls_entity_members / sizeof *ls_entity_members, ls_entity_members, NULL,
};

static const ls_member ls_layer_members[] = {
    {"name", offsetof(LsLayer, name), ls_as_text, 0, NULL, "\"layer\""},
    {"height", offsetof(LsLayer, height), ls_as_float, 0, NULL, "0"},
    {"tile", offsetof(LsLayer, tile_size), ls_as_float, 0, NULL, "0"},
    {"palette", offsetof(LsLayer, palette), ls_as_struct, 1, &ls_tile_type_type, "[]"},
    {"visible", offsetof(LsLayer, visible), ls_as_bool, 0, NULL, "true"},
};
static const ls_shape ls_layer_type = {sizeof(LsLayer), 5, ls_layer_members, NULL};

static const ls_member ls_level_members[] = {
    {"id", offsetof(LsLevel, id), ls_as_text, 0, NULL, "\"\""},
    {"name", offsetof(LsLevel, name), ls_as_text, 0, NULL, "null"},
    {"space", offsetof(LsLevel, space), ls_as_struct, 0, &ls_space_type, "{}"},
};
static const ls_shape ls_level_type = {sizeof(LsLevel), 3, ls_level_members, NULL};

/* The numbers that a layer has for each cell. */
static const struct { const char *key; int highest; } ls_grids[] = {
    {"rows", ls_farthest_cell}, {"turns", 3}, {"pieces", 5}, {"variants", 255},
};
enum { ls_grid_count = sizeof ls_grids / sizeof *ls_grids };

/* ---- JSON. The text is checked once, and a value is then just a pointer to where it starts. ---- */

static bool ls_is_digit(char c) { return c >= '0' && c <= '9'; }
static bool ls_is_number(const char *json) { return *json == '-' || ls_is_digit(*json); }

static const char *ls_skip_space(const char *at) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') at++;
    return at;
}

/* The ls_check functions move past what they accept. On failure they stop at the fault. */
static bool ls_check_digits(const char **at) {
    if (!ls_is_digit(**at)) return false;
    while (ls_is_digit(**at)) ++*at;
    return true;
}

static bool ls_check_word(const char **at, const char *word) {
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

static bool ls_check_number(const char **at) {
    ls_check_word(at, "-");
    if (!ls_check_word(at, "0") && !ls_check_digits(at)) return false;
    if (ls_check_word(at, ".") && !ls_check_digits(at)) return false;
    if (!ls_check_word(at, "e") && !ls_check_word(at, "E")) return true;
    if (**at == '+' || **at == '-') ++*at;
    return ls_check_digits(at);
}

static bool ls_check_string(const char **at) {
    if (**at != '"') return false;
    for (++*at; **at != '"'; ++*at) {
        if ((unsigned char)**at < ' ') return false;
        if (**at != '\\') continue;
        if (!*++*at || !strchr("\"\\/bfnrtu", **at)) return false;
        for (int digits = **at == 'u' ? 4 : 0; digits > 0; digits--) {
            if (!*++*at || !strchr("0123456789abcdefABCDEF", **at)) return false;
        }
    }
    ++*at;
    return true;
}

static bool ls_check_value(const char **at, int depth) {
    *at = ls_skip_space(*at);
    if (**at == '"') return ls_check_string(at);
    if (ls_is_number(*at)) return ls_check_number(at);
    if (**at != '[' && **at != '{') {
        return ls_check_word(at, "true") || ls_check_word(at, "false") || ls_check_word(at, "null");
    }
    if (depth == ls_deepest) return false;
    char closing = **at == '[' ? ']' : '}';
    do {
        *at = ls_skip_space(*at + 1);
        if (**at == closing) break;
        if (closing == '}') {
            if (!ls_check_string(at)) return false;
            *at = ls_skip_space(*at);
            if (!ls_check_word(at, ":")) return false;
        }
        if (!ls_check_value(at, depth + 1)) return false;
        *at = ls_skip_space(*at);
    } while (**at == ',');
    if (**at != closing) return false;
    ++*at;
    return true;
}

static void ls_blank_comments(char *text) {
    for (bool in_string = false; *text; text++) {
        if (*text == '"') in_string = !in_string;
        if (in_string && *text == '\\' && text[1]) text++;
        if (in_string || *text != '/') continue;
        char *end = text[1] == '*' ? strstr(text + 2, "*/") : NULL;
        if (end) end++;
        else if (text[1] == '/') end = text + strcspn(text, "\n") - 1;
        else return;
        for (; text < end; text++) *text = *text == '\n' ? '\n' : ' ';
        *text = ' ';
    }
}

static const char *ls_end_of(const char *json) {
    if (!strchr("\"[{", *json)) return json + strcspn(json, ",]} \n\r\t");
    int depth = 0;
    do {
        if (*json == '"') {
            for (json++; *json != '"'; json++) json += *json == '\\';
        }
        depth += (*json == '[' || *json == '{') - (*json == ']' || *json == '}');
        json++;
    } while (depth > 0);
    return json;
}

/* The first item of a list or key of a map, or NULL. */
static const char *ls_first(const char *json) {
    json = ls_skip_space(json + 1);
    return *json == ']' || *json == '}' ? NULL : json;
}

/* The item or key that follows a value, or NULL. */
static const char *ls_after(const char *json) {
    json = ls_skip_space(ls_end_of(json));
    return *json == ',' ? ls_first(json) : NULL;
}

static size_t ls_count(const char *list) {
    size_t count = 0;
    for (const char *item = ls_first(list); item; item = ls_after(item)) count++;
    return count;
}

static unsigned long ls_hex(const char *at) {
    char digits[5] = {at[0], at[1], at[2], at[3], 0};
    return strtoul(digits, NULL, 16);
}

/* Moves past one byte or escape of a string, and returns how many bytes that put in `out`. */
static size_t ls_decode(const char **at, char *out) {
    static const char escapes[] = "\"\"\\\\//b\bf\fn\nr\rt\t";
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    *out = *(*at)++;
    if (*out != '\\') return 1;
    if (*(*at)++ != 'u') {
        *out = strchr(escapes, (*at)[-1])[1];
        return 1;
    }
    unsigned long code = ls_hex(*at);
    *at += 4;
    if (code >> 10 == 0x36 && strncmp(*at, "\\u", 2) == 0 && ls_hex(*at + 2) >> 10 == 0x37) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (ls_hex(*at + 2) & 0x3FF));
        *at += 6;
    }
    if (code == 0 || code >> 11 == 0x1B) code = 0xFFFD; /* Neither has a place in a C string. */
    size_t last = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    for (size_t i = last; i > 0; i--, code >>= 6) out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(leads[last] | code);
    return last + 1;
}

static bool ls_equals(const char *json, const char *text) {
    if (!json || *json++ != '"') return false;
    while (*json != '"') {
        char bytes[4];
        size_t length = ls_decode(&json, bytes);
        for (size_t i = 0; i < length; i++) {
            if (*text++ != bytes[i]) return false;
        }
    }
    return !*text;
}

/* A key that is absent or null gives the fallback. */
static const char *ls_get(const char *map, const char *key, const char *fallback) {
    for (const char *at = *map == '{' ? ls_first(map) : NULL; at;) {
        const char *value = ls_skip_space(ls_skip_space(ls_end_of(at)) + 1);
        if (ls_equals(at, key)) return *value == 'n' ? fallback : value;
        at = ls_after(value);
    }
    return fallback;
}

/* Unlike strtod, this doesn't depend on the locale. */
static double ls_number(const char *json) {
    double sign = *json == '-' ? -1 : 1, digits = 0, power = 1;
    long exponent = 0;
    bool in_fraction = false;
    for (json += *json == '-'; ls_is_digit(*json) || *json == '.'; json++) {
        if (*json == '.') {
            in_fraction = true;
        } else if (digits < 1e18) {
            digits = digits * 10 + (*json - '0');
            exponent -= in_fraction;
        } else {
            exponent += !in_fraction;
        }
    }
    long stated = *json == 'e' || *json == 'E' ? strtol(json + 1, NULL, 10) : 0;
    exponent += stated > 9999 ? 9999 : stated < -9999 ? -9999 : stated;
    for (long i = labs(exponent); i > 0 && power < 1e200; i--) power *= 10;
    return sign * (exponent < 0 ? digits / power : digits * power);
}

/* ---- From JSON to structs ---- */

/* Allocations that are freed together. */
typedef struct ls_block { struct ls_block *next; int64_t data[1]; } ls_block;

/* The way to a value, for messages. A step without a key is an index. */
typedef struct ls_path { const struct ls_path *parent; const char *key; size_t index; } ls_path;

typedef struct ls_reader {
    const char *file;
    /* The JSON of the name of the entity that is being read, or NULL. */
    const char *entity;
    ls_block **memory;
    LsError *error;
    /* The one that takes the warnings. */
    LsLevel *level;
} ls_reader;

static void ls_say(LsError *error, const char *format, ...) {
    size_t length = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
    va_end(arguments);
}

static void ls_say_json(LsError *error, const char *json) {
    size_t length = (size_t)(ls_end_of(json) - json), shown = strcspn(json, "\r\n");
    if (shown > length) shown = length;
    if (shown > 60) shown = 60;
    ls_say(error, "%.*s%s", (int)shown, json, shown < length ? "..." : "");
}

static void ls_say_path(LsError *error, const ls_path *path, const char *ending) {
    if (!path) return;
    ls_say_path(error, path->parent, ".");
    if (path->key) ls_say(error, "%s%s", path->key, ending);
    else ls_say(error, "%lu%s", (unsigned long)path->index, ending);
}

/* Always false. With a value, `cause` is what it should have been. */
static bool ls_fail(ls_reader *reader, const ls_path *path, const char *json, const char *cause) {
    LsError *error = reader->error;
    if (!error) return false;
    error->message[0] = 0;
    ls_say(error, "%s: ", reader->file);
    if (reader->entity) {
        ls_say(error, "entity ");
        ls_say_json(error, reader->entity);
        ls_say(error, ": ");
    }
    ls_say_path(error, path, ": ");
    if (json) ls_say_json(error, json);
    ls_say(error, json ? " is not %s" : "%s", cause);
    return false;
}

static void ls_warn_of_unknown(ls_reader reader, const ls_path *path, const char *json) {
    reader.error = &reader.level->warning_memory;
    ls_fail(&reader, path, json, "known to this loader");
    reader.level->warning = reader.error->message;
}

static bool ls_out_of_memory(ls_reader *reader) { return ls_fail(reader, NULL, NULL, "out of memory"); }

/* The memory is zeroed. */
static void *ls_allocate(ls_reader *reader, size_t count, size_t size) {
    ls_block *block = NULL;
    if (count < (SIZE_MAX - sizeof *block) / size) block = (ls_block *)calloc(1, sizeof *block + count * size);
    if (!block) {
        ls_out_of_memory(reader);
        return NULL;
    }
    block->next = *reader->memory;
    *reader->memory = block;
    return (char *)block + offsetof(ls_block, data);
}

static void ls_release(ls_block **memory) {
    while (*memory) {
        ls_block *block = *memory;
        *memory = block->next;
        free(block);
    }
}

static char *ls_copy(ls_reader *reader, const char *text, size_t length) {
    char *copy = (char *)ls_allocate(reader, length + 1, 1);
    if (copy && length) memcpy(copy, text, length);
    return copy;
}

/* Makes room at `index` of an array whose capacity is the next power of two. NULL leaves it as it was. */
static void *ls_open_gap(void *items, size_t count, size_t size, size_t index) {
    char *bytes = (char *)(count & (count - 1) ? items : realloc(items, (count ? 2 * count : 1) * size));
    if (bytes) memmove(bytes + (index + 1) * size, bytes + index * size, (count - index) * size);
    return bytes;
}

static bool ls_read_text(ls_reader *reader, const ls_path *path, const char *json, const char **out) {
    if (!json || *json != '"') return ls_fail(reader, path, json, json ? "text" : "it is missing");
    char *text = (char *)ls_allocate(reader, (size_t)(ls_end_of(json) - json), 1);
    if (!(*out = text)) return false;
    for (json++; *json != '"';) text += ls_decode(&json, text);
    return true;
}

static bool ls_read_int(ls_reader *reader, const ls_path *path, const char *json, int64_t *out) {
    if (ls_is_number(json)) {
        char *end;
        errno = 0;
        *out = strtoll(json, &end, 10);
        if (*end != '.' && *end != 'e' && *end != 'E') {
            if (!errno) return true;
        } else {
            double number = ls_number(json);
            if (number > -9e18 && number < 9e18 && (double)(*out = (int64_t)number) == number) return true;
        }
    }
    return ls_fail(reader, path, json, "a whole number");
}

static bool ls_read_within(ls_reader *reader, const ls_path *path, const char *json, int low, int high, int *out) {
    int64_t number = 0;
    if (!ls_read_int(reader, path, json, &number)) return false;
    if (number < low || number > high) return ls_fail(reader, path, json, "within its range");
    *out = (int)number;
    return true;
}

static bool ls_read_float(ls_reader *reader, const ls_path *path, const char *json, float *out) {
    double number = ls_is_number(json) ? ls_number(json) : 1e39;
    if (number > 3.4028235e38 || number < -3.4028235e38) return ls_fail(reader, path, json, "a number");
    *out = (float)number;
    return true;
}

static bool ls_read_floats(ls_reader *reader, const ls_path *path, const char *json, size_t count, float *out) {
    static const char *const wanted[] = {"two numbers", "three numbers", "four numbers"};
    if (*json != '[' || ls_count(json) != count) return ls_fail(reader, path, json, wanted[count - 2]);
    for (json = ls_first(json); json; json = ls_after(json)) {
        if (!ls_read_float(reader, path, json, out++)) return false;
    }
    return true;
}

/* The count of the names if it is none of them. */
static size_t ls_index_of(const char *json, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && !ls_equals(json, names[index])) index++;
    return index;
}

/* True for a name that the member's enum lacks. */
static bool ls_passes_over(ls_reader *reader, const ls_path *path, const char *json, const ls_member *member) {
    if (member->form != ls_as_enum || *json != '"') return false;
    if (ls_index_of(json, member->shape->names, member->shape->count) < member->shape->count) return false;
    ls_warn_of_unknown(*reader, path, json);
    return true;
}

static bool ls_read_struct(ls_reader *reader, const ls_path *path, const char *json, const ls_shape *shape, void *out);

static bool ls_read_item(ls_reader *reader, const ls_path *path, const char *json, const ls_member *member, void *out) {
    const ls_shape *shape = member->shape;
    float *floats = (float *)out;
    switch (member->form) {
    case ls_as_bool:
        *(bool *)out = *json == 't';
        return *json == 't' || *json == 'f' || ls_fail(reader, path, json, "true or false");
    case ls_as_int: return ls_read_int(reader, path, json, (int64_t *)out);
    case ls_as_float: return ls_read_float(reader, path, json, floats);
    case ls_as_text: return ls_read_text(reader, path, json, (const char **)out);
    case ls_as_vec2: return ls_read_floats(reader, path, json, 2, floats);
    case ls_as_vec3: return ls_read_floats(reader, path, json, 3, floats);
    case ls_as_vec4: return ls_read_floats(reader, path, json, 4, floats);
    case ls_as_scale:
        if (*json == '[') return ls_read_floats(reader, path, json, 3, floats);
        if (!ls_read_float(reader, path, json, floats)) return false;
        floats[1] = floats[2] = floats[0];
        return true;
    case ls_as_color:
        floats[3] = 1;
        return ls_read_floats(reader, path, json, *json == '[' && ls_count(json) == 4 ? 4 : 3, floats);
    case ls_as_link: return *json == 'n' || ls_read_struct(reader, path, json, &ls_link_type, out);
    case ls_as_struct: return ls_read_struct(reader, path, json, shape, out);
    case ls_as_optional: {
        void *held = ls_allocate(reader, 1, shape->size);
        memcpy(out, &held, sizeof held);
        return held && ls_read_struct(reader, path, json, shape, held);
    }
    case ls_as_enum: break;
    }
    if (*json != '"') return ls_fail(reader, path, json, "text");
    int value = (int)ls_index_of(json, shape->names, shape->count);
    memcpy(out, &value, sizeof value);
    return true;
}

static bool ls_read(ls_reader *reader, const ls_path *path, const char *json, const ls_member *member, int lists,
                    void *out) {
    static const size_t sizes[] = {
        sizeof(bool), sizeof(int64_t), sizeof(float), sizeof(char *), sizeof(LsVec2), sizeof(LsVec3),
        sizeof(LsVec4), sizeof(LsVec3), sizeof(LsColor), sizeof(LsLink),
    };
    if (!lists) return ls_read_item(reader, path, json, member, out);
    if (*json != '[') return ls_fail(reader, path, json, "a list");
    struct { char *items; size_t count; } list = {NULL, 0};
    size_t size = lists > 1 ? sizeof list : member->shape ? member->shape->size : sizes[member->form];
    if (ls_first(json) && !(list.items = (char *)ls_allocate(reader, ls_count(json), size))) return false;
    ls_path step = {path, NULL, 0};
    for (json = ls_first(json); json; json = ls_after(json), step.index++) {
        if (ls_passes_over(reader, &step, json, member)) continue;
        if (!ls_read(reader, &step, json, member, lists - 1, list.items + list.count++ * size)) return false;
    }
    memcpy(out, &list, sizeof list);
    return true;
}

/* `out` is zeroed, and a member whose default is null stays so. */
static bool ls_read_struct(ls_reader *reader, const ls_path *path, const char *json, const ls_shape *shape, void *out) {
    if (*json != '{') return ls_fail(reader, path, json, "a map");
    for (size_t i = 0; i < shape->count; i++) {
        const ls_member *member = &shape->members[i];
        const char *value = ls_get(json, member->key, member->fallback);
        ls_path step = {path, member->key, 0};
        if (!value) return ls_fail(reader, &step, NULL, "it is missing");
        if (*value == 'n') continue;
        if (!member->lists && ls_passes_over(reader, &step, value, member)) value = member->fallback;
        if (!ls_read(reader, &step, value, member, member->lists, (char *)out + member->offset)) return false;
    }
    return true;
}

/* Returns the value that the text holds, or NULL. The text is changed, and has a 0 at `length`. */
static const char *ls_read_json(ls_reader *reader, char *text, size_t length) {
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) memset(text, ' ', 3);
    ls_blank_comments(text);
    const char *at = text;
    if (ls_check_value(&at, 0) && (at = ls_skip_space(at)) == text + length) return ls_skip_space(text);
    unsigned long line = 1;
    for (const char *before = text; before < at; before++) line += *before == '\n';
    ls_fail(reader, NULL, NULL, "this is not JSON");
    if (reader->error) ls_say(reader->error, at == text + length ? ": it ends early" : ", at line %lu", line);
    return NULL;
}

static bool ls_read_version(ls_reader *reader, const char *json) {
    if (!json || !ls_is_number(json)) return ls_fail(reader, NULL, NULL, "this is not a file of Levelsmith's");
    if (ls_number(json) <= (double)ls_version) return true;
    return ls_fail(reader, NULL, NULL, "its version is newer than this loader reads. Generate the loader again");
}

/* ---- Entities ---- */

/* Where the entity with this id is, or would be. */
static size_t ls_place_of(const LsLevel *level, const char *id) {
    size_t low = 0, high = level->entity_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(level->entities[middle]->id, id) < 0) low = middle + 1;
        else high = middle;
    }
    return low;
}

LsEntity *ls_find(const LsLevel *level, const char *id) {
    size_t place = id ? ls_place_of(level, id) : level->entity_count;
    return place < level->entity_count && strcmp(level->entities[place]->id, id) == 0 ? level->entities[place] : NULL;
}

LsEntity *ls_next(const LsLevel *level, LsKind kind, const LsEntity *previous) {
    for (size_t i = previous ? ls_place_of(level, previous->id) + 1 : 0; i < level->entity_count; i++) {
        if (level->entities[i]->kind == kind) return level->entities[i];
    }
    return NULL;
}

LsEntity *ls_resolve(const LsLevel *level, LsLink link) {
    bool is_here = link.level && (strcmp(link.level, level->name) == 0 || strcmp(link.level, ".") == 0);
    return is_here ? ls_find(level, link.entity) : NULL;
}

void ls_matrix(const LsEntity *entity, float matrix[16]) {
    LsVec3 p = entity->position, s = entity->scale;
    float x = entity->rotation.x, y = entity->rotation.y, z = entity->rotation.z, w = entity->rotation.w;
    float norm = x * x + y * y + z * z + w * w, k = norm > 0 ? 2 / norm : 0;
    float columns[16] = {
        s.x * (1 - k * (y * y + z * z)), s.x * k * (x * y + z * w), s.x * k * (x * z - y * w), 0,
        s.y * k * (x * y - z * w), s.y * (1 - k * (x * x + z * z)), s.y * k * (y * z + x * w), 0,
        s.z * k * (x * z + y * w), s.z * k * (y * z - x * w), s.z * (1 - k * (x * x + y * y)), 0,
        p.x, p.y, p.z, 1,
    };
    memcpy(matrix, columns, sizeof columns);
}

LsVec3 ls_to_world(const LsEntity *entity, LsVec3 offset) {
    float m[16];
    ls_matrix(entity, m);
    LsVec3 point = {
        m[0] * offset.x + m[4] * offset.y + m[8] * offset.z + m[12],
        m[1] * offset.x + m[5] * offset.y + m[9] * offset.z + m[13],
        m[2] * offset.x + m[6] * offset.y + m[10] * offset.z + m[14],
    };
    return point;
}

static void ls_remove_entity(LsLevel *level, const char *id) {
    LsEntity *entity = ls_find(level, id);
    if (!entity) return;
    size_t place = ls_place_of(level, id);
    level->entity_count--;
    memmove(level->entities + place, level->entities + place + 1, (level->entity_count - place) * sizeof entity);
    ls_release(&entity->memory);
    free(entity);
}

static bool ls_store_entity(ls_reader *reader, LsLevel *level, const LsEntity *entity) {
    LsEntity *home = ls_find(level, entity->id);
    if (home) {
        ls_release(&home->memory);
    } else {
        size_t place = ls_place_of(level, entity->id);
        home = (LsEntity *)malloc(sizeof *home);
        void *entities = home ? ls_open_gap(level->entities, level->entity_count, sizeof home, place) : NULL;
        if (!entities) {
            free(home);
            return ls_out_of_memory(reader);
        }
        level->entities = (LsEntity **)entities;
        level->entities[place] = home;
        level->entity_count++;
    }
    *home = *entity;
    return true;
}

/* An entity of a kind that the project doesn't have is left out. */
static bool ls_set_entity(ls_reader reader, LsLevel *level, const char *json, bool may_replace) {
    static const ls_path kind_path = {NULL, "kind", 0}, fields_path = {NULL, "fields", 0};
    const size_t kind_count = sizeof ls_kinds / sizeof *ls_kinds;
    LsEntity entity;
    memset(&entity, 0, sizeof entity);
    reader.memory = &entity.memory;
    reader.entity = ls_get(json, "name", ls_get(json, "id", NULL));
    const char *kind_name = ls_get(json, "kind", NULL);
    if (*json != '{') return ls_fail(&reader, NULL, json, "an entity");
    if (!kind_name) return ls_fail(&reader, &kind_path, NULL, "it is missing");
    if (*kind_name != '"') return ls_fail(&reader, &kind_path, kind_name, "text");
    size_t kind = ls_index_of(kind_name, ls_kind_names, kind_count);
    if (kind == kind_count) ls_warn_of_unknown(reader, &kind_path, kind_name);

    bool ok = ls_read_struct(&reader, NULL, json, &ls_entity_type, &entity);
    if (ok && !may_replace && ls_find(level, entity.id)) ok = ls_fail(&reader, NULL, NULL, "another has the same id");
    if (ok && kind == kind_count) ls_remove_entity(level, entity.id);
    if (ok && kind < kind_count) {
        entity.kind = (LsKind)kind;
        if (!entity.name) entity.name = entity.id;
        ok = ls_read_struct(&reader, &fields_path, ls_get(json, "fields", "{}"), ls_kinds[kind], &entity.fields);
        if (ok && (ok = ls_store_entity(&reader, level, &entity))) return true;
    }
    ls_release(&entity.memory);
    return ok;
}

/* ---- Tiles ---- */

static int *ls_cell(const LsLayer *layer, int i, int j) {
    size_t index = (size_t)(j - layer->first_j) * (size_t)layer->width + (size_t)(i - layer->first_i);
    return layer->cells + index * ls_grid_count;
}

static LsTile ls_make_tile(const LsLayer *layer, int number, int turns, int piece, int variant) {
    LsTile tile = {NULL, turns, piece, variant};
    if (number > 0 && (size_t)number <= layer->palette.count) tile.type = &layer->palette.items[number - 1];
    return tile;
}

LsTile ls_tile(const LsLayer *layer, int i, int j) {
    if (i < layer->first_i || i >= layer->first_i + layer->width) return ls_make_tile(layer, 0, 0, 0, 0);
    if (j < layer->first_j || j >= layer->first_j + layer->depth) return ls_make_tile(layer, 0, 0, 0, 0);
    const int *cell = ls_cell(layer, i, j);
    return ls_make_tile(layer, cell[0], cell[1], cell[2], cell[3]);
}

static int ls_index_at(float length, float tile_size) {
    float cells = length / tile_size;
    if (!(cells > -1e9f && cells < 1e9f)) return INT32_MAX;
    return (int)cells - (cells < (float)(int)cells);
}

LsTile ls_tile_at(const LsLevel *level, const LsLayer *layer, LsVec3 point) {
    float second = level->space.up == LS_UP_AXIS_Y ? point.z : point.y;
    return ls_tile(layer, ls_index_at(point.x, layer->tile_size), ls_index_at(second, layer->tile_size));
}

/* Returns whether the layer has the edge. `place` is where it is, or would be. */
static bool ls_find_edge(const LsLayer *layer, int i, int j, int axis, size_t *place) {
    size_t low = 0, high = layer->edge_count;
    while (low < high) {
        const LsEdge *edge = &layer->edges[*place = low + (high - low) / 2];
        if (edge->i == i && edge->j == j && edge->axis == axis) return true;
        if (edge->j != j ? edge->j < j : edge->i != i ? edge->i < i : edge->axis < axis) low = *place + 1;
        else high = *place;
    }
    *place = low;
    return false;
}

LsTile ls_edge(const LsLayer *layer, int i, int j, int axis) {
    const int straight = 2;
    size_t place;
    if (!ls_find_edge(layer, i, j, axis, &place)) return ls_make_tile(layer, 0, 0, 0, 0);
    const LsEdge *edge = &layer->edges[place];
    return ls_make_tile(layer, edge->number, edge->turns, straight, edge->variant);
}

static bool ls_set_edges(ls_reader *reader, const ls_path *parent, LsLayer *layer, const char *json) {
    static const int highest[] = {ls_farthest_cell, ls_farthest_cell, 1, ls_farthest_cell, 3, 255};
    ls_path path = {parent, "edges", 0};
    if (*json != '[') return ls_fail(reader, &path, json, "a list");
    for (json = ls_first(json); json; json = ls_after(json)) {
        if (*json != '[' || ls_count(json) != 6) return ls_fail(reader, &path, json, "six whole numbers");
        int parts[6] = {0};
        const char *part = ls_first(json);
        for (int k = 0; k < 6; k++, part = ls_after(part)) {
            if (!ls_read_within(reader, &path, part, k < 2 ? -highest[k] : 0, highest[k], &parts[k])) return false;
        }
        LsEdge edge = {parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]};
        size_t place;
        bool is_known = ls_find_edge(layer, edge.i, edge.j, edge.axis, &place);
        if (edge.number && !is_known) {
            void *edges = ls_open_gap(layer->edges, layer->edge_count, sizeof edge, place);
            if (!edges) return ls_out_of_memory(reader);
            layer->edges = (LsEdge *)edges;
            layer->edge_count++;
        }
        if (edge.number) {
            layer->edges[place] = edge;
        } else if (is_known) {
            memmove(layer->edges + place, layer->edges + place + 1, (--layer->edge_count - place) * sizeof edge);
        }
    }
    return true;
}

/* Grows a layer to reach the cells from (i, j) up to (end_i, end_j). */
static bool ls_reach(ls_reader *reader, const ls_path *path, LsLayer *layer, int i, int j, int end_i, int end_j) {
    LsLayer old = *layer;
    if (old.cells) {
        if (i > old.first_i) i = old.first_i;
        if (j > old.first_j) j = old.first_j;
        if (end_i < old.first_i + old.width) end_i = old.first_i + old.width;
        if (end_j < old.first_j + old.depth) end_j = old.first_j + old.depth;
    }
    if (end_i - i == old.width && end_j - j == old.depth) return true;
    int64_t area = (int64_t)(end_i - i) * (end_j - j);
    if (area > ls_most_cells) return ls_fail(reader, path, NULL, "it has too many cells");
    int *cells = (int *)calloc((size_t)area * ls_grid_count, sizeof *cells);
    if (!cells) return ls_out_of_memory(reader);
    layer->cells = cells;
    layer->first_i = i;
    layer->first_j = j;
    layer->width = end_i - i;
    layer->depth = end_j - j;
    size_t row_size = (size_t)old.width * ls_grid_count * sizeof *cells;
    for (int row = old.first_j; row < old.first_j + old.depth; row++) {
        memcpy(ls_cell(layer, old.first_i, row), ls_cell(&old, old.first_i, row), row_size);
    }
    free(old.cells);
    return true;
}

/* Replaces the rectangle that the grids in a map cover. */
static bool ls_paint(ls_reader *reader, const ls_path *path, LsLayer *layer, const char *origin, const char *map) {
    const int limit = ls_farthest_cell;
    ls_path step = {path, "origin", 0};
    int i = 0, j = 0;
    if (*origin != '[' || ls_count(origin) != 2) return ls_fail(reader, &step, origin, "two whole numbers");
    if (!ls_read_within(reader, &step, ls_first(origin), -limit, limit, &i)) return false;
    if (!ls_read_within(reader, &step, ls_after(ls_first(origin)), -limit, limit, &j)) return false;

    const char *grids[ls_grid_count];
    size_t width = 0, depth = 0;
    for (int grid = 0; grid < ls_grid_count; grid++) {
        size_t rows = 0;
        grids[grid] = ls_get(map, step.key = ls_grids[grid].key, "[]");
        if (*grids[grid] != '[') return ls_fail(reader, &step, grids[grid], "a list");
        for (const char *row = ls_first(grids[grid]); row; row = ls_after(row), rows++) {
            if (*row != '[') return ls_fail(reader, &step, row, "a list");
            size_t length = ls_count(row);
            if (length > width) width = length;
        }
        if (rows > depth) depth = rows;
    }
    if (!width) return true;
    if (width > ls_most_cells || depth > ls_most_cells) return ls_fail(reader, path, NULL, "it has too many cells");
    if (!ls_reach(reader, path, layer, i, j, i + (int)width, j + (int)depth)) return false;

    for (int row = 0; row < (int)depth; row++) memset(ls_cell(layer, i, j + row), 0, width * ls_grid_count * sizeof(int));
    for (int grid = 0; grid < ls_grid_count; grid++) {
        int row_j = j;
        step.key = ls_grids[grid].key;
        for (const char *row = ls_first(grids[grid]); row; row = ls_after(row)) {
            int *cell = ls_cell(layer, i, row_j++);
            for (const char *number = ls_first(row); number; number = ls_after(number), cell += ls_grid_count) {
                if (!ls_read_within(reader, &step, number, 0, ls_grids[grid].highest, cell + grid)) return false;
            }
        }
    }
    return true;
}

static void ls_free_layers(LsLevel *level, size_t first) {
    for (size_t i = first; i < level->layer_count; i++) {
        free(level->layers[i].cells);
        free(level->layers[i].edges);
    }
    ls_release(&level->layer_memory);
}

/* Each layer keeps the cells and edges of the one that had its index. */
static bool ls_describe_layers(ls_reader reader, LsLevel *level, const char *json) {
    static const ls_member member = {"layers", 0, ls_as_struct, 1, &ls_layer_type, NULL};
    static const ls_path path = {NULL, "layers", 0};
    struct { LsLayer *items; size_t count; } layers = {NULL, 0};
    ls_block *memory = NULL;
    reader.memory = &memory;
    if (!ls_read(&reader, &path, json, &member, 1, &layers)) {
        ls_release(&memory);
        return false;
    }
    for (size_t i = 0; i < layers.count; i++) {
        LsLayer described = layers.items[i], *layer = &layers.items[i];
        if (i < level->layer_count) *layer = level->layers[i];
        layer->name = described.name;
        layer->height = described.height;
        layer->tile_size = described.tile_size > 0 ? described.tile_size : level->settings.grid.tile;
        layer->palette = described.palette;
        layer->visible = described.visible;
        layer->revision++;
    }
    ls_free_layers(level, layers.count);
    level->layers = layers.items;
    level->layer_count = layers.count;
    level->layer_memory = memory;
    return true;
}

/* ---- Levels ---- */

static bool ls_set_settings(ls_reader reader, LsLevel *level, const char *json) {
    static const ls_path path = {NULL, "settings", 0};
    LsSettings settings;
    memset(&settings, 0, sizeof settings);
    ls_block *memory = NULL;
    reader.memory = &memory;
    bool ok = ls_read_struct(&reader, &path, json, &ls_settings_type, &settings);
    ls_release(ok ? &level->settings_memory : &memory);
    if (ok) {
        level->settings = settings;
        level->settings_memory = memory;
    }
    return ok;
}

static const char *ls_file_stem(ls_reader *reader) {
    const char *name = reader->file + strlen(reader->file);
    while (name > reader->file && name[-1] != '/' && name[-1] != '\\') name--;
    const char *dot = strrchr(name, '.');
    return ls_copy(reader, name, dot ? (size_t)(dot - name) : strlen(name));
}

static bool ls_read_level(ls_reader reader, LsLevel *level, const char *json) {
    static const ls_path entities_path = {NULL, "entities", 0}, layers_path = {NULL, "layers", 0};
    reader.memory = &level->memory;
    reader.level = level;
    const char *version = ls_get(json, "levelsmith", NULL);
    if (!ls_read_version(&reader, version ? version : ls_get(json, "levelsmith_prefab", NULL))) return false;
    if (!ls_read_struct(&reader, NULL, json, &ls_level_type, level)) return false;
    if (!level->name && !(level->name = ls_file_stem(&reader))) return false;
    if (!ls_set_settings(reader, level, ls_get(json, "settings", "{}"))) return false;

    const char *entities = ls_get(json, "entities", "[]"), *layers = ls_get(json, "layers", "[]");
    if (*entities != '[') return ls_fail(&reader, &entities_path, entities, "a list");
    for (const char *entity = ls_first(entities); entity; entity = ls_after(entity)) {
        if (!ls_set_entity(reader, level, entity, false)) return false;
    }
    if (!ls_describe_layers(reader, level, layers)) return false;
    ls_path path = {&layers_path, NULL, 0};
    for (const char *map = ls_first(layers); map; map = ls_after(map), path.index++) {
        LsLayer *layer = &level->layers[path.index];
        if (!ls_paint(&reader, &path, layer, ls_get(map, "origin", "[0, 0]"), map)) return false;
        if (!ls_set_edges(&reader, &path, layer, ls_get(map, "edges", "[]"))) return false;
    }
    return true;
}

static LsLevel *ls_level_from(ls_reader *reader, char *text, size_t length) {
    const char *json = text ? ls_read_json(reader, text, length) : NULL;
    LsLevel *level = json ? (LsLevel *)calloc(1, sizeof *level) : NULL;
    if (json && !level) ls_out_of_memory(reader);
    if (level && !ls_read_level(*reader, level, json)) {
        ls_free(level);
        level = NULL;
    }
    ls_release(reader->memory);
    return level;
}

/* Returns all from `offset` to the file's end, with a 0 after it. */
static char *ls_read_file(ls_reader *reader, FILE *file, long offset, size_t *length) {
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || size > INT32_MAX || fseek(file, offset, SEEK_SET) != 0) {
        ls_fail(reader, NULL, NULL, "it can't be read as a file");
        return NULL;
    }
    size_t wanted = size > offset ? (size_t)(size - offset) : 0;
    char *text = (char *)ls_allocate(reader, wanted + 1, 1);
    *length = text ? fread(text, 1, wanted, file) : 0;
    return text;
}

LsLevel *ls_parse(const char *text, size_t length, const char *file_name, LsError *error) {
    ls_block *memory = NULL;
    ls_reader reader = {file_name, NULL, &memory, error, NULL};
    return ls_level_from(&reader, ls_copy(&reader, text, length), length);
}

LsLevel *ls_load(const char *path, LsError *error) {
    ls_block *memory = NULL;
    ls_reader reader = {path, NULL, &memory, error, NULL};
    FILE *file = fopen(path, "rb");
    if (!file) {
        ls_fail(&reader, NULL, NULL, strerror(errno));
        return NULL;
    }
    size_t length = 0;
    char *text = ls_read_file(&reader, file, 0, &length);
    fclose(file);
    return ls_level_from(&reader, text, length);
}

void ls_free(LsLevel *level) {
    if (!level) return;
    while (level->entity_count) ls_remove_entity(level, level->entities[level->entity_count - 1]->id);
    free(level->entities);
    ls_free_layers(level, 0);
    ls_release(&level->memory);
    ls_release(&level->settings_memory);
    ls_release(&level->change_memory);
    free(level);
}

/* ---- Live editing ---- */

static bool ls_apply_change(ls_reader *reader, LsLevel *level, const char *json, LsChanges *changes) {
    static const ls_path id_path = {NULL, "id", 0}, layer_path = {NULL, "layer", 0};
    const char *op = ls_get(json, "op", NULL);
    if (ls_equals(op, "set") || ls_equals(op, "remove")) {
        bool is_set = ls_equals(op, "set");
        const char *entity = is_set ? ls_get(json, "entity", "{}") : json, *id = NULL;
        if (!ls_read_text(reader, &id_path, ls_get(entity, "id", NULL), &id)) return false;
        if (!is_set) ls_remove_entity(level, id);
        else if (!ls_set_entity(*reader, level, entity, true)) return false;
        changes->entities.items[changes->entities.count++] = id;
    } else if (ls_equals(op, "settings")) {
        changes->settings = true;
        return ls_set_settings(*reader, level, ls_get(json, "settings", "{}"));
    } else if (ls_equals(op, "layers")) {
        changes->layers = true;
        return ls_describe_layers(*reader, level, ls_get(json, "layers", "[]"));
    } else if (ls_equals(op, "tiles") || ls_equals(op, "edges")) {
        int index = 0;
        const char *stated = ls_get(json, "layer", "null");
        if (!ls_read_within(reader, &layer_path, stated, 0, (int)level->layer_count - 1, &index)) return false;
        LsLayer *layer = &level->layers[index];
        layer->revision++;
        changes->layers = true;
        if (ls_equals(op, "edges")) return ls_set_edges(reader, NULL, layer, ls_get(json, "edges", "[]"));
        return ls_paint(reader, NULL, layer, ls_get(json, "origin", "[0, 0]"), ls_get(json, "grids", "{}"));
    }
    return true;
}

static void ls_apply_lines(ls_reader *reader, LsLevel *level, char *text, size_t length, LsChanges *changes) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) count += text[i] == '\n';
    changes->entities.items = (const char **)ls_allocate(reader, count, sizeof(char *));
    for (; changes->entities.items && count > 0; count--) {
        size_t size = (size_t)((char *)memchr(text, '\n', length) - text);
        text[size] = 0;
        const char *json = ls_read_json(reader, text, size);
        if (json) ls_apply_change(reader, level, json, changes);
        level->live_offset += (long)size + 1;
        text += size + 1;
        length -= size + 1;
    }
}

/* Returns true if the file turned out to have been started afresh, and is to be read again. */
static bool ls_follow(ls_reader *reader, LsLevel *level, FILE *file, LsChanges *changes) {
    size_t length = 0;
    char *text = ls_read_file(reader, file, level->live_offset, &length);
    /* Read last: if it is still the same, the text belongs to it. */
    char header[sizeof level->live_header] = {0};
    if (!text || fseek(file, 0, SEEK_SET) != 0 || !fread(header, 1, sizeof header - 1, file)) return false;
    size_t header_length = strcspn(header, "\n");
    if (!header_length || !header[header_length]) return false;
    header[header_length] = 0;
    if (strcmp(header, level->live_header) == 0) {
        ls_apply_lines(reader, level, text, length, changes);
        return false;
    }
    char *copy = ls_copy(reader, header, header_length);
    const char *json = copy ? ls_read_json(reader, copy, header_length) : NULL;
    if (!json || !ls_read_version(reader, ls_get(json, "levelsmith_live", NULL))) return false;
    memcpy(level->live_header, header, sizeof header);
    level->live_offset = (long)header_length + 1;
    return true;
}

static FILE *ls_open_live(const char *project, const char *name, const char *suffix, const char *mode) {
    char path[4096];
    int length = snprintf(path, sizeof path, "%s/.levelsmith/live/%s%s", project, name, suffix);
    return length > 0 && length < (int)sizeof path ? fopen(path, mode) : NULL;
}

LsChanges ls_apply_live(LsLevel *level, const char *project) {
    LsChanges changes = {{NULL, 0}, false, false, NULL};
    ls_release(&level->change_memory);
    FILE *file = ls_open_live(project, level->name, ".jsonl", "rb");
    if (!file) return changes;
    setvbuf(file, NULL, _IONBF, 0);
    char name[256];
    snprintf(name, sizeof name, "%.240s.jsonl", level->name);
    LsError error = {{0}};
    ls_reader reader = {name, NULL, &level->change_memory, &error, level};
    if (ls_follow(&reader, level, file, &changes)) ls_follow(&reader, level, file, &changes);
    fclose(file);
    if (error.message[0]) changes.error = ls_copy(&reader, error.message, strlen(error.message));
    return changes;
}

static void ls_write_floats(FILE *file, const char *key, const float *values, int count) {
    fprintf(file, ",\"%s\":", key);
    for (int i = 0; i < count; i++) {
        char number[32];
        snprintf(number, sizeof number, "%.9g", (double)values[i]);
        char *comma = strchr(number, ','); /* Some locales have it for the point. */
        if (comma) *comma = '.';
        fprintf(file, "%c%s", i ? ',' : '[', number);
    }
    fputc(']', file);
}

void ls_report_player(const LsLevel *level, const char *project, LsVec3 position, LsQuat rotation) {
    const float point[] = {position.x, position.y, position.z}, turn[] = {rotation.x, rotation.y, rotation.z, rotation.w};
    FILE *file = ls_open_live(project, "player", ".json", "wb");
    if (!file) return;
    /* A level's name is also a file's, so nothing in it needs an escape. */
    fprintf(file, "{\"level\":\"%s\"", level->name);
    ls_write_floats(file, "position", point, 3);
    ls_write_floats(file, "rotation", turn, 4);
    fputs("}\n", file);
    fclose(file);
}

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#endif /* LEVELSMITH_IMPLEMENTATION */
