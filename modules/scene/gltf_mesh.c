#include "scene/gltf_mesh.h"

#include "scene/gltf_accessor.h"
#include "scene/gltf_uri.h"

#include <stdio.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

/* Ids only tell assets apart, so FNV-1a will do. */
static uint64_t hash_contents(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

/* Takes over the asset, and returns its id; zero if it is empty or the reader has failed. */
static uint64_t keep_asset(gltf_reader *reader, scene_asset *asset) {
    uint64_t id = hash_contents(0xCBF29CE484222325U, asset->image.items, asset->image.count);
    id = hash_contents(id, asset->vertices.items, asset->vertices.count * sizeof(shoal_vertex));
    id = hash_contents(id, asset->indices.items, asset->indices.count * sizeof(shoal_index));
    asset->asset.id = hash_contents(id, asset->primitives.items,
                                    asset->primitives.count * sizeof(shoal_primitive)) |
                      1;
    if (!reader->status && (asset->image.count || asset->indices.count) &&
        (vector_push(reader->scene->allocator, reader->scene->assets, *asset) ||
         sh_gltf_run_short(reader)))
        return asset->asset.id;
    sh_scene_free_asset(reader->scene, asset);
    return 0;
}

/* A scene is worth seeing without a texture, so one that cannot be had is only a warning. */
static uint64_t read_image(gltf_reader *reader, const json_t *reference) {
    size_t index;
    const json_t *image = sh_gltf_item(reader, "images", reference, &index);
    if (!image || reader->images[index].done)
        return image ? reader->images[index].asset : 0;
    scene_asset asset = {0};
    gltf_bytes view;
    const char *uri = json_string_value(json_object_get(image, "uri")), *why;
    shoal_status status = uri ? sh_gltf_fetch(reader, uri, &asset.image, &why) : SHOAL_OK;
    if (!uri && sh_gltf_view(reader, json_object_get(image, "bufferView"), &view, NULL)) {
        if (vector_reserve(reader->scene->allocator, asset.image, view.size + 1)) {
            memcpy(asset.image.items, view.at, view.size);
            asset.image.count = view.size;
        } else {
            status = SHOAL_ERROR_OUT_OF_MEMORY;
        }
    }
    if (status == SHOAL_ERROR_OUT_OF_MEMORY)
        sh_gltf_run_short(reader);
    else if (status)
        shoal_report(reader->scene->world, SHOAL_WARNING_IGNORED,
                     "%s: ignored images[%zu], '%.80s': %s", reader->scene->name, index, uri, why);
    asset.image.count = status ? 0 : asset.image.count;
    reader->images[index] = (gltf_cached){true, keep_asset(reader, &asset), {0}};
    return reader->images[index].asset;
}

/* Returns the number of the texture coordinates that it uses. */
static size_t read_material(gltf_reader *reader, const json_t *reference,
                            shoal_primitive *primitive) {
    size_t index;
    const json_t *material =
        reference ? sh_gltf_item(reader, "materials", reference, &index) : NULL;
    const json_t *surface = json_object_get(material, "pbrMetallicRoughness");
    const json_t *map = json_object_get(surface, "baseColorTexture");
    sh_gltf_floats(reader, surface, "baseColorFactor", primitive->colour, 4);
    const json_t *source =
        map ? json_object_get(
                  sh_gltf_item(reader, "textures", json_object_get(map, "index"), &index), "source")
            : NULL;
    if (source)
        primitive->image = read_image(reader, source);
    return sh_gltf_size(reader, map, "texCoord", 0);
}

static bool read_attribute(gltf_reader *reader, const json_t *reference, size_t count, float *first,
                           size_t width) {
    gltf_accessor accessor;
    if (!reference || !sh_gltf_open_accessor(reader, reference, &accessor))
        return !reference;
    if (accessor.count != count || accessor.width < (width < 3 ? width : 3))
        return sh_gltf_fail(reader, "accessors[%zu] has the wrong count or type for its attribute",
                            accessor.index);
    return sh_gltf_read_accessor(reader, &accessor, first, sizeof(shoal_vertex), width, false);
}

static bool read_vertices(gltf_reader *reader, const json_t *attributes, size_t uv_set,
                          scene_asset *mesh) {
    gltf_accessor positions;
    if (!sh_gltf_open_accessor(reader, json_object_get(attributes, "POSITION"), &positions))
        return false;
    size_t count = positions.count;
    if (!vector_reserve(reader->scene->allocator, mesh->vertices, mesh->vertices.count + count))
        return sh_gltf_run_short(reader);
    shoal_vertex *first = mesh->vertices.items + mesh->vertices.count;
    for (size_t i = 0; i < count; i++)
        first[i] = (shoal_vertex){.colour = {1, 1, 1, 1}};
    mesh->vertices.count += count;
    char uv[32];
    snprintf(uv, sizeof uv, "TEXCOORD_%zu", uv_set);
    bool good =
        read_attribute(reader, json_object_get(attributes, "POSITION"), count, first->position,
                       3) &&
        read_attribute(reader, json_object_get(attributes, "NORMAL"), count, first->normal, 3) &&
        read_attribute(reader, json_object_get(attributes, uv), count, first->uv, 2) &&
        read_attribute(reader, json_object_get(attributes, "COLOR_0"), count, first->colour, 4);
    reader->elements += count;
    return good;
}

/* Rewrites the `count` corners of a strip or fan as triangles, in place and from the end. */
static void unroll_triangles(shoal_index *corners, size_t count, size_t mode) {
    for (size_t i = count - 2; i-- > 0;) {
        size_t odd = mode == MODE_STRIP && i % 2;
        shoal_index a = corners[mode == MODE_FAN ? 0 : i], b = corners[i + 1 + odd],
                    c = corners[i + 2 - odd];
        corners[3 * i] = a;
        corners[3 * i + 1] = b;
        corners[3 * i + 2] = c;
    }
}

static bool read_indices(gltf_reader *reader, const json_t *reference, size_t mode,
                         size_t first_vertex, scene_asset *mesh) {
    size_t vertices = mesh->vertices.count - first_vertex;
    gltf_accessor accessor = {.count = vertices};
    if (reference && !sh_gltf_open_accessor(reader, reference, &accessor))
        return false;
    size_t count = accessor.count, kept = count < 3                ? 0
                                          : mode == MODE_TRIANGLES ? count - count % 3
                                                                   : 3 * (count - 2);
    if (!vector_reserve(reader->scene->allocator, mesh->indices,
                        mesh->indices.count + (kept > count ? kept : count)))
        return sh_gltf_run_short(reader);
    shoal_index *corners = mesh->indices.items + mesh->indices.count;
    if (reference && !sh_gltf_read_accessor(reader, &accessor, corners, sizeof *corners, 1, true))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t vertex = reference ? corners[i].vertex : i;
        if (vertex >= vertices)
            return sh_gltf_fail(reader, "accessors[%zu] has index %zu, and there are %zu vertices",
                                accessor.index, vertex, vertices);
        corners[i].vertex = (uint32_t)(first_vertex + vertex);
    }
    if (kept && mode != MODE_TRIANGLES)
        unroll_triangles(corners, count, mode);
    mesh->indices.count += kept;
    reader->elements += reference ? count : 0;
    return true;
}

static void read_primitive(gltf_reader *reader, const json_t *json, scene_asset *mesh) {
    const json_t *attributes = json_object_get(json, "attributes");
    size_t mode = sh_gltf_size(reader, json, "mode", MODE_TRIANGLES),
           first_vertex = mesh->vertices.count;
    if (mode > MODE_FAN)
        sh_gltf_fail(reader, "a primitive has the unknown mode %zu", mode);
    reader->has_lines |= mode < MODE_TRIANGLES;
    if (mode < MODE_TRIANGLES || !json_object_get(attributes, "POSITION"))
        return;
    shoal_primitive primitive = {.first_index = (uint32_t)mesh->indices.count,
                                 .colour = {1, 1, 1, 1}};
    size_t uv_set = read_material(reader, json_object_get(json, "material"), &primitive);
    if (!read_vertices(reader, attributes, uv_set, mesh) ||
        !read_indices(reader, json_object_get(json, "indices"), mode, first_vertex, mesh))
        return;
    primitive.index_count = (uint32_t)mesh->indices.count - primitive.first_index;
    if (!vector_push(reader->scene->allocator, mesh->primitives, primitive))
        sh_gltf_run_short(reader);
}

uint64_t sh_gltf_mesh(gltf_reader *reader, const json_t *reference) {
    size_t index;
    const json_t *json = sh_gltf_item(reader, "meshes", reference, &index);
    if (!json || reader->meshes[index].done)
        return json ? reader->meshes[index].asset : 0;
    const json_t *primitives = json_object_get(json, "primitives");
    scene_asset mesh = {0};
    for (size_t i = 0; i < json_array_size(primitives) && !reader->status; i++)
        read_primitive(reader, json_array_get(primitives, i), &mesh);
    reader->meshes[index] = (gltf_cached){true, keep_asset(reader, &mesh), {0}};
    return reader->meshes[index].asset;
}
