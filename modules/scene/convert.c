/* The steps of a conversion, and what converters may call. */
#include "scene/conversion.h"
#include "scene/names.h"
#include "shoal/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ERRORS_SHOWN = 200 };

static void note_failure(shoal_conversion *conversion, shoal_status status) {
    if (conversion->status != SHOAL_ERROR_OUT_OF_MEMORY)
        conversion->status = status;
}

void sh_conversion_run_short(shoal_conversion *conversion) {
    if (conversion->status != SHOAL_ERROR_OUT_OF_MEMORY)
        conversion->status = sh_scene_out_of_memory(conversion->scene);
}

static bool is_node(const shoal_conversion *conversion, shoal_node node) {
    return conversion && node.id && node.id < conversion->scene->entities.count;
}

void shoal_conversion_fail(shoal_conversion *conversion, shoal_node node, const char *format, ...) {
    if (!conversion)
        return;
    note_failure(conversion, SHOAL_ERROR_BAD_SCENE);
    if (conversion->errors++ >= MOST_ERRORS_SHOWN)
        return;
    char text[480] = "a converter failed";
    va_list arguments;
    va_start(arguments, format);
    if (format)
        vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const shoal_scene *scene = conversion->scene;
    const char *name = sh_node_name(&scene->nodes.items[is_node(conversion, node) ? node.id : 0]);
    if (*name)
        shoal_report(scene->world, SHOAL_ERROR_BAD_SCENE, "%s: node '%.100s': %s", scene->name,
                     name, text);
    else
        shoal_report(scene->world, SHOAL_ERROR_BAD_SCENE, "%s: unnamed node %u: %s", scene->name,
                     node.id, text);
}

shoal_world *shoal_conversion_world(shoal_conversion *conversion) {
    return conversion ? conversion->stage : NULL;
}

const shoal_scene *shoal_conversion_scene(const shoal_conversion *conversion) {
    return conversion ? conversion->scene : NULL;
}

const char *shoal_conversion_property(shoal_conversion *conversion, shoal_node node,
                                      const char *property) {
    json_t *value = is_node(conversion, node) && property
                        ? sh_find_property(&conversion->scene->nodes.items[node.id],
                                           sh_fold_name(property, strlen(property)).text)
                        : NULL;
    if (!value || json_is_string(value))
        return json_string_value(value);
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    json_t *kept = json_string_nocheck(text);
    free(text);
    if (json_array_append_new(conversion->texts, kept) == 0)
        return json_string_value(kept);
    sh_conversion_run_short(conversion);
    return NULL;
}

shoal_node shoal_conversion_find(shoal_conversion *conversion, shoal_node from, const char *name) {
    const char *why = "cannot be looked for from there";
    shoal_node found = {
        is_node(conversion, from) && name ? sh_nearest_node(conversion, from.id, name, &why) : 0};
    if (!found.id)
        shoal_conversion_fail(conversion, from, "'%.100s' %s", name ? name : "", why);
    return found;
}

static void include_subtree(shoal_conversion *conversion, uint32_t root) {
    node_facts *facts = conversion->facts;
    for (uint32_t order = facts[root].order, end = order + facts[root].size; order < end;) {
        uint32_t id = facts[order].at_order;
        bool skip =
            facts[id].included || (id != root && conversion->scene->nodes.items[id].outside);
        order += skip ? facts[id].size : 1;
        facts[id].included |= !skip;
        if (!skip && id)
            conversion->included.items[conversion->included.count++] = id;
    }
}

void shoal_conversion_declare_prefab(shoal_conversion *conversion, shoal_node node) {
    if (!is_node(conversion, node))
        return;
    if (!conversion->declaring) {
        shoal_conversion_fail(conversion, node, "a prefab can be declared only from `declare`");
        return;
    }
    conversion->facts[node.id].prefab = true;
    include_subtree(conversion, node.id);
}

static void run_converters(shoal_conversion *conversion, uint32_t id) {
    const shoal_scene *scene = conversion->scene;
    for (size_t i = 0; i < scene->converters.count; i++) {
        scene_converter converter = scene->converters.items[i];
        shoal_converter_fn run =
            conversion->declaring ? converter.desc.declare : converter.desc.convert;
        if (run && (!converter.property || sh_find_property(&scene->nodes.items[id],
                                                            json_string_value(converter.property))))
            run(conversion, (shoal_node){id}, converter.desc.user);
    }
}

/* The list grows while it is being read, until no new prefab appears. */
static void declare_prefabs(shoal_conversion *conversion) {
    conversion->declaring = true;
    include_subtree(conversion, 0);
    for (size_t i = 0; i < conversion->included.count; i++) {
        sh_convert_properties(conversion, conversion->included.items[i]);
        run_converters(conversion, conversion->included.items[i]);
    }
    conversion->declaring = false;
}

static shoal_name name_of_node(const scene_node *node) {
    shoal_name name = {{0}};
    const char *text = sh_node_name(node);
    size_t length = strlen(text) < sizeof name.text ? strlen(text) : sizeof name.text - 1;
    while (length && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    memcpy(name.text, text, length);
    return name;
}

static shoal_entity make_primary_entity(shoal_world *stage, const scene_node *node) {
    const shoal_type *types[] = {SHOAL_TYPE(shoal_translation),
                                 SHOAL_TYPE(shoal_rotation),
                                 SHOAL_TYPE(shoal_scale),
                                 SHOAL_TYPE(shoal_local_to_world),
                                 node->name ? SHOAL_TYPE(shoal_name) : NULL,
                                 NULL};
    shoal_entity entity = {0};
    if (shoal_create_many(stage, types, 1, &entity))
        return entity;
    shoal_set(stage, entity, shoal_translation, node->translation);
    shoal_set(stage, entity, shoal_rotation, node->rotation);
    shoal_set(stage, entity, shoal_scale, node->scale);
    if (node->name)
        shoal_set(stage, entity, shoal_name, name_of_node(node));
    if (node->mesh.id)
        shoal_add_value(stage, entity, shoal_mesh, node->mesh);
    if (node->has_camera)
        shoal_add_value(stage, entity, shoal_camera, node->camera);
    return entity;
}

/* With `as_prefab`, node zero gets an entity too, as the root of it all. */
static void make_entities(shoal_conversion *conversion, bool as_prefab) {
    shoal_scene *scene = conversion->scene;
    shoal_entity *entities = scene->entities.items;
    if (as_prefab)
        entities[0] = make_primary_entity(
            conversion->stage, &(scene_node){.rotation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}});
    for (uint32_t id = 1; id < scene->entities.count && !conversion->status; id++) {
        if (!conversion->facts[id].included)
            continue;
        entities[id] = make_primary_entity(conversion->stage, &scene->nodes.items[id]);
        shoal_entity parent = entities[scene->nodes.items[id].parent];
        if (!conversion->status && !conversion->facts[id].prefab && !shoal_is_null(parent))
            shoal_set_parent(conversion->stage, entities[id], parent);
    }
}

static void note_assets(shoal_batch *batch) {
    const shoal_asset *assets = shoal_read(batch, shoal_asset);
    for (size_t i = 0; assets && i < shoal_batch_count(batch); i++)
        json_object_setn_new_nocheck(shoal_batch_data(batch), (const char *)&assets[i].id,
                                     sizeof assets[i].id, json_true());
}

static void add_items(shoal_conversion *conversion, shoal_entity entity, const shoal_type *type,
                      const void *items, size_t count) {
    if (count && !conversion->status &&
        !shoal_add_at(conversion->stage, &entity, 1, type, NULL, NULL))
        shoal_set_at(conversion->stage, entity, type, items, count, NULL);
}

/* An asset that the world has from an earlier scene is shared. */
static void make_assets(shoal_conversion *conversion) {
    const shoal_scene *scene = conversion->scene;
    if (!scene->assets.count)
        return;
    json_t *known = json_object();
    shoal_status status =
        shoal_each(scene->world, &(shoal_job_desc){.run = note_assets,
                                                   .query = SHOAL_QUERY(SHOAL_READ(shoal_asset)),
                                                   .data = known});
    if (status)
        note_failure(conversion, status);
    for (size_t i = 0; i < scene->assets.count && !conversion->status; i++) {
        const scene_asset *asset = &scene->assets.items[i];
        const char *key = (const char *)&asset->asset.id;
        if (json_object_getn(known, key, sizeof asset->asset.id))
            continue;
        json_object_setn_new_nocheck(known, key, sizeof asset->asset.id, json_true());
        shoal_entity entity = shoal_create(conversion->stage);
        if (!conversion->status)
            shoal_add_value(conversion->stage, entity, shoal_asset, asset->asset);
        add_items(conversion, entity, SHOAL_TYPE(shoal_vertex), asset->vertices.items,
                  asset->vertices.count);
        add_items(conversion, entity, SHOAL_TYPE(shoal_index), asset->indices.items,
                  asset->indices.count);
        add_items(conversion, entity, SHOAL_TYPE(shoal_primitive), asset->primitives.items,
                  asset->primitives.count);
        add_items(conversion, entity, SHOAL_TYPE(shoal_image_byte), asset->image.items,
                  asset->image.count);
    }
    json_decref(known);
}

static void build_stage(shoal_conversion *conversion, bool as_prefab) {
    shoal_scene *scene = conversion->scene;
    sh_index_nodes(conversion);
    declare_prefabs(conversion);
    make_entities(conversion, as_prefab);
    if (conversion->status)
        return;
    shoal_update_transforms(conversion->stage, NULL); /* Ahead of what may disable nodes. */
    for (size_t i = 0;
         i < conversion->included.count && conversion->status != SHOAL_ERROR_OUT_OF_MEMORY; i++)
        sh_convert_properties(conversion, conversion->included.items[i]);
    for (size_t i = 0;
         i < conversion->included.count && conversion->status != SHOAL_ERROR_OUT_OF_MEMORY; i++)
        run_converters(conversion, conversion->included.items[i]);
    if (scene->converters.count)
        shoal_update_transforms(conversion->stage, NULL);
    conversion->facts[0].prefab = as_prefab;
    for (uint32_t id = 0; id < scene->entities.count && !conversion->status; id++)
        if (conversion->facts[id].prefab &&
            shoal_alive(conversion->stage, scene->entities.items[id]))
            shoal_add(conversion->stage, scene->entities.items[id], shoal_prefab);
    make_assets(conversion);
    shoal_wait_all(conversion->stage);
}

static void forward_diagnostic(const shoal_diagnostic *diagnostic, void *user) {
    shoal_conversion *conversion = user;
    if (conversion->status != SHOAL_ERROR_OUT_OF_MEMORY && conversion->errors++ < MOST_ERRORS_SHOWN)
        shoal_report(conversion->scene->world, diagnostic->code, "%s: %s", conversion->scene->name,
                     diagnostic->message);
    if (!diagnostic->warning)
        note_failure(conversion, diagnostic->code);
}

static bool begin_conversion(shoal_conversion *conversion) {
    shoal_scene *scene = conversion->scene;
    size_t count = scene->nodes.count;
    conversion->facts = take_block(scene->allocator, count, sizeof(node_facts));
    conversion->by_name = take_block(scene->allocator, count, sizeof(named_node));
    conversion->types = json_object(), conversion->warned = json_object(),
    conversion->texts = json_array();
    if (!conversion->facts || !conversion->by_name || !sh_index_types(conversion) ||
        !vector_reserve(scene->allocator, conversion->included, count) ||
        !vector_reserve(scene->allocator, scene->entities, count)) {
        sh_conversion_run_short(conversion);
        return false;
    }
    memset(scene->entities.items, 0, (scene->entities.count = count) * sizeof(shoal_entity));
    conversion->stage = shoal_world_create(&(shoal_world_desc){.threads = 1,
                                                               .allocator = scene->allocator,
                                                               .on_diagnostic = forward_diagnostic,
                                                               .diagnostic_user = conversion});
    return conversion->stage != NULL;
}

shoal_status shoal_scene_convert(shoal_scene *scene, shoal_entity *prefab) {
    if (!scene)
        return SHOAL_ERROR_ARGUMENT;
    if (!shoal_register(scene->world, shoal_shape) || !shoal_register(scene->world, shoal_summoner))
        return shoal_world_last_error(scene->world);
    shoal_conversion conversion = {.scene = scene};
    size_t count = scene->nodes.count;
    if (begin_conversion(&conversion))
        build_stage(&conversion, prefab != NULL);
    if (conversion.errors > MOST_ERRORS_SHOWN)
        shoal_report(scene->world, SHOAL_ERROR_BAD_SCENE, "%s: and %zu more errors", scene->name,
                     conversion.errors - MOST_ERRORS_SHOWN);
    if (!conversion.status)
        conversion.status =
            shoal_world_merge(scene->world, conversion.stage, scene->entities.items, count);
    if (conversion.status)
        scene->entities.count = 0;
    if (prefab)
        *prefab = conversion.status ? shoal_no_entity() : scene->entities.items[0];

    shoal_status status = conversion.status;
    shoal_world_destroy(conversion.stage);
    give_block(scene->allocator, conversion.facts, count, sizeof(node_facts));
    give_block(scene->allocator, conversion.by_name, count, sizeof(named_node));
    vector_free(scene->allocator, conversion.included);
    vector_free(scene->allocator, conversion.value);
    json_decref(conversion.types), json_decref(conversion.warned), json_decref(conversion.texts);
    return status;
}
