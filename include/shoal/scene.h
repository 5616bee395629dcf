/** @file
 * Authoring: a tree of named nodes with transforms and properties, read from glTF or built by
 * hand, and converted to entities. Link `shoal::scene`. docs/authoring.md has the rules.
 *
 * A scene belongs to its world's main thread, and reports through that world.
 */
#ifndef SHOAL_SCENE_H
#define SHOAL_SCENE_H

#include "shoal/transform.h"
#include "shoal/visual.h"

/** Limits of scenes. */
enum shoal_scene_limit {
    SHOAL_MAX_SCENE_BYTES = 1 << 30,   /**< In one file. */
    SHOAL_MAX_SCENE_NODES = 1 << 24,   /**< In one scene. */
    SHOAL_MAX_SCENE_ELEMENTS = 1 << 26 /**< Vertices and indices in all its meshes. */
};

/** An authoring tree. Destroy it before its world. */
typedef struct shoal_scene shoal_scene;

/** A node of a scene. Zero is none. */
typedef struct shoal_node {
    uint32_t id; /**< From one, in the order of adding. */
} shoal_node;

/** How to make a node. */
typedef struct shoal_node_desc {
    const char *name;        /**< Need not be unique. May be null. */
    shoal_node parent;       /**< A node that is there already, or none. */
    shoal_vec3 translation;  /**< Relative to the parent. */
    shoal_quat rotation;     /**< All zeros mean none. */
    const shoal_vec3 *scale; /**< Default: one. */
    const char *properties;  /**< A JSON object, as glTF's `extras`. May be null. */
    bool outside;            /**< Converted only if something makes a prefab of it. */
} shoal_node_desc;

/** How to read glTF. */
typedef struct shoal_gltf_desc {
    const char *path;   /**< The `.gltf` or `.glb` file; with `bytes`, only a name for messages. */
    const void *bytes;  /**< Its contents, if they are in memory. It can then name no other file. */
    size_t size;        /**< Of `bytes`. */
    bool allow_outside; /**< Let it name files outside its own folder. */
} shoal_gltf_desc;

/** A conversion under way. */
typedef struct shoal_conversion shoal_conversion;

/** Called for a node that has the converter's property. */
typedef void (*shoal_converter_fn)(shoal_conversion *conversion, shoal_node node, void *user);

/** Turns a property that is no described component into whatever it likes. */
typedef struct shoal_converter_desc {
    const char *property;       /**< Matched like a component's name. Null for every node. */
    shoal_converter_fn declare; /**< Optional: may declare prefabs. There are no entities yet. */
    shoal_converter_fn convert; /**< Runs when every node has its entity and components. */
    void *user;                 /**< Passed to both. */
} shoal_converter_desc;

/** Reads a scene from a ::shoal_gltf_desc. Null on failure. */
#define shoal_scene_read(world, ...) shoal_scene_read_at(world, SHOAL_SIZED(__VA_ARGS__))
/** Adds a node from a ::shoal_node_desc. None on failure. */
#define shoal_scene_add_node(scene, ...) shoal_scene_add_node_at(scene, SHOAL_SIZED(__VA_ARGS__))
/** Adds a ::shoal_converter_desc. They run in the order of adding. */
#define shoal_scene_add_converter(scene, ...) \
    shoal_scene_add_converter_at(scene, SHOAL_SIZED(__VA_ARGS__))

SHOAL_BEGIN_C

/** Reads a glTF file and converts it: the short way. */
SHOAL_API shoal_status shoal_scene_load(shoal_world *world, const char *path);

/** An empty scene, with a name for messages. Null on failure. */
SHOAL_API shoal_scene *shoal_scene_create(shoal_world *world, const char *name);
/** Frees it. Null is ignored. */
SHOAL_API void shoal_scene_destroy(shoal_scene *scene);
/** Applies `NODE.Component.field=VALUE` to every node of that name, over its own properties. */
SHOAL_API shoal_status shoal_scene_override(shoal_scene *scene, const char *assignment);
/** The first node of that name, or none. */
SHOAL_API shoal_node shoal_scene_find(const shoal_scene *scene, const char *name);

/** Adds the scene's entities to its world, or reports every error and changes nothing. It can be
 * called again. Unless `prefab` is null, the scene becomes a prefab, whose root it receives. */
SHOAL_API shoal_status shoal_scene_convert(shoal_scene *scene, shoal_entity *prefab);
/** A node's primary entity, or null if it has none: inside a converter, in the conversion's world;
 * afterwards, in the scene's. */
SHOAL_API shoal_entity shoal_scene_entity(const shoal_scene *scene, shoal_node node);
/** The name by which scenes can author a type, or null if they cannot. Any thread. */
SHOAL_API const char *shoal_authored_name(const shoal_type_info *type);

/** The world that converters work in. It is merged into the scene's world if all goes well, so
 * keep its handles only in described fields. */
SHOAL_API shoal_world *shoal_conversion_world(shoal_conversion *conversion);
/** The scene that is being converted. */
SHOAL_API const shoal_scene *shoal_conversion_scene(const shoal_conversion *conversion);
/** A node's property: a string as it is, anything else as JSON. Null if it has none. The text
 * lasts until the conversion ends. */
SHOAL_API const char *shoal_conversion_property(shoal_conversion *conversion, shoal_node node,
                                                const char *property);
/** The node of that name nearest to `from`. None, failing the conversion, if that is not one. */
SHOAL_API shoal_node shoal_conversion_find(shoal_conversion *conversion, shoal_node from,
                                           const char *name);
/** Makes a prefab of a node's subtree. Only from a `declare` callback. */
SHOAL_API void shoal_conversion_declare_prefab(shoal_conversion *conversion, shoal_node node);
/** Reports an error in a node, and fails the conversion once it has found the others. */
SHOAL_API void shoal_conversion_fail(shoal_conversion *conversion, shoal_node node,
                                     const char *format, ...) SHOAL_PRINTF(3, 4);

/** Writes the world to a file as JSON Lines, an entity a line, in iteration order. */
SHOAL_API shoal_status shoal_world_dump(shoal_world *world, const char *path);

/** See shoal_scene_read(). */
SHOAL_API shoal_scene *shoal_scene_read_at(shoal_world *world, const shoal_gltf_desc *desc,
                                           size_t desc_size);
/** See shoal_scene_add_node(). */
SHOAL_API shoal_node shoal_scene_add_node_at(shoal_scene *scene, const shoal_node_desc *desc,
                                             size_t desc_size);
/** See shoal_scene_add_converter(). */
SHOAL_API shoal_status shoal_scene_add_converter_at(shoal_scene *scene,
                                                    const shoal_converter_desc *desc,
                                                    size_t desc_size);

SHOAL_END_C

#endif
