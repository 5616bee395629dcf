/* Buffers, their views, and the accessors that give those a type. */
#ifndef SH_SCENE_GLTF_ACCESSOR_H
#define SH_SCENE_GLTF_ACCESSOR_H

#include "scene/gltf_reader.h"

/* Finds the bytes of the buffer view that `reference` numbers. `stride` may be null. */
bool sh_gltf_view(gltf_reader *reader, const json_t *reference, gltf_bytes *bytes, size_t *stride);

typedef struct gltf_accessor {
    const json_t *json;
    size_t index, count, width, component_type;
} gltf_accessor;

/* Checks the accessor that `reference` numbers, and describes it. */
bool sh_gltf_open_accessor(gltf_reader *reader, const json_t *reference, gltf_accessor *accessor);
/* Writes up to `width` values for each element, `stride` bytes apart: floats, or with
 * `as_indices`, uint32_t. */
bool sh_gltf_read_accessor(gltf_reader *reader, const gltf_accessor *accessor, void *to,
                           size_t stride, size_t width, bool as_indices);

#endif
