/* The state of reading a glTF file, and checked access to its JSON.
 *
 * The reader looks only at what a scene uses, checks all of that, and stops at the first
 * thing that is wrong. */
#ifndef SH_SCENE_GLTF_READER_H
#define SH_SCENE_GLTF_READER_H

#include "scene/tree.h"

typedef struct gltf_bytes {
    const unsigned char *at;
    size_t size;
} gltf_bytes;

/* What has been made of one buffer, mesh or image. */
typedef struct gltf_cached {
    bool done;
    uint64_t asset;
    byte_vector bytes;
} gltf_cached;

typedef struct gltf_reader {
    shoal_scene *scene;
    shoal_gltf_desc desc;
    json_t *root;
    gltf_bytes binary_chunk;
    gltf_cached *buffers, *meshes, *images;
    size_t elements; /* The vertices and indices read so far, which are limited. */
    bool has_lines;
    shoal_status status;
} gltf_reader;

/* These fail the reader and return false, for the caller to return in turn. Only the first failure
 * is reported. */
bool sh_gltf_fail(gltf_reader *reader, const char *format, ...) SHOAL_PRINTF(2, 3);
bool sh_gltf_run_short(gltf_reader *reader);

/* The object that `reference` numbers in a top-level list; null, and failed, if there is none. */
json_t *sh_gltf_item(gltf_reader *reader, const char *list, const json_t *reference, size_t *index);
/* A member that is a whole number from zero up, or `otherwise` if it is absent. */
size_t sh_gltf_size(gltf_reader *reader, const json_t *object, const char *key, size_t otherwise);
/* A member of `count` numbers. If it is absent, `numbers` stay as they are and this is false. */
bool sh_gltf_floats(gltf_reader *reader, const json_t *object, const char *key, float *numbers,
                    size_t count);

#endif
