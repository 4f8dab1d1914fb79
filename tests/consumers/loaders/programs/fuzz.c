/* fuzz PROJECT SEED ROUNDS: damages a level and its live file at random, and prints how many of each were read. */
#define LEVELSMITH_IMPLEMENTATION
#include "levelsmith.h"

enum { most = 1 << 16 };
typedef struct Bytes { char data[most]; size_t length; } Bytes;

static size_t below(size_t limit) { return limit ? (size_t)rand() % limit : 0; }

static void replace(Bytes *bytes, size_t at, size_t count, const char *with, size_t length) {
    static char copy[most];
    if (count > bytes->length - at) count = bytes->length - at;
    if (bytes->length + length > most) return;
    memcpy(copy, with, length);
    memmove(bytes->data + at + length, bytes->data + at + count, bytes->length - at - count);
    memcpy(bytes->data + at, copy, length);
    bytes->length = bytes->length - count + length;
}

static void damage(Bytes *bytes) {
    static const char *const values[] = {
        "null", "true", "[]", "{}", "\"\"", "[[]]", "[null]", "0", "1", "-1", "7", "0.5", "1e999", "-1e-999", "999999", "-999999",
        "2147483648", "-9223372036854775809", "0e99999999999999999999", "\"\\ud800\"", "\"\\u0000\"", "\"full\"", "\"door\"",
    };
    static const char *const scraps[] = {"\"", "\\", "\\u", "[", "]", "{", "}", ",", ":", "/*", "//", "\n", "\xEF\xBB\xBF"};
    size_t at = below(bytes->length), end = at;
    const char *value = values[below(sizeof values / sizeof *values)], *scrap = scraps[below(sizeof scraps / sizeof *scraps)];
    char byte = (char)below(256);
    switch (below(16)) {
    case 0: bytes->length = at; break;
    case 1: replace(bytes, at, 1, &byte, 1); break;
    case 2: replace(bytes, at, below(40), "", 0); break;
    case 3: replace(bytes, at, 0, scrap, strlen(scrap)); break;
    case 4: replace(bytes, below(bytes->length), 0, bytes->data + at, below(bytes->length - at)); break;
    default: /* Mostly swap a whole value for another, so that the text gets past the check that it is JSON. */
        while (at < bytes->length && !strchr(":[", bytes->data[at++])) {}
        end = at;
        for (int depth = 0; end < bytes->length && (depth || !strchr(",]}", bytes->data[end])); end++) {
            depth += (bytes->data[end] == '[' || bytes->data[end] == '{') - (bytes->data[end] == ']' || bytes->data[end] == '}');
        }
        replace(bytes, at, end - at, value, strlen(value));
    }
}

static void look_around(const LsLevel *level) {
    for (size_t i = 0; i < level->entity_count; i++) {
        const LsEntity *entity = level->entities[i];
        if (ls_find(level, entity->id) != entity) abort();
        if (entity->kind == LS_KIND_CHEST) ls_resolve(level, entity->fields.chest.guard);
        for (size_t k = 0; k < level->layer_count; k++) {
            LsTile tile = ls_tile_at(level, &level->layers[k], ls_to_world(entity, entity->scale));
            if (tile.piece > 5 || (tile.type && !tile.type->name)) abort();
            ls_edge(&level->layers[k], 0, 0, 1);
        }
    }
}

static FILE *open_in(const char *project, const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", project, name);
    return fopen(path, mode);
}

static void read_from(const char *project, const char *name, Bytes *bytes) {
    FILE *file = open_in(project, name, "rb");
    bytes->length = fread(bytes->data, 1, most, file);
    fclose(file);
}

int main(int count, char **arguments) {
    static Bytes level_text, live_text, damaged;
    const char *project = arguments[1], *live_name = ".levelsmith/live/town.jsonl";
    int levels = 0, streams = 0;
    if (count != 4) return 2;
    srand((unsigned)atoi(arguments[2]));
    read_from(project, "town.json", &level_text);
    read_from(project, live_name, &live_text);
    for (int round = atoi(arguments[3]); round > 0; round--) {
        bool is_live = round % 2;
        damaged = is_live ? live_text : level_text;
        for (size_t blows = 1 + below(3); blows > 0; blows--) damage(&damaged);
        const Bytes *text = is_live ? &level_text : &damaged;
        LsError error = {{0}};
        LsLevel *level = ls_parse(text->data, text->length, "town.json", &error);
        if (!level && strncmp(error.message, "town.json: ", 11) != 0) abort();
        if (is_live) {
            FILE *file = open_in(project, live_name, "wb");
            fwrite(damaged.data, 1, damaged.length, file);
            fclose(file);
            streams += !ls_apply_live(level, project).error;
        }
        levels += level && !is_live;
        if (level) look_around(level);
        ls_free(level);
    }
    printf("%d %d\n", levels, streams);
    return 0;
}
