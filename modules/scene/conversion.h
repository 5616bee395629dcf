/* A conversion builds its entities in a world of its own, and merges that into the scene's only if
 * nothing went wrong. It reads each node's properties twice with the same code: first only to
 * declare prefabs, then to write components and report errors. */
#ifndef SH_CONVERSION_H
#define SH_CONVERSION_H

#include "scene/tree.h"

typedef struct node_facts {
    uint32_t order, size; /* Its subtree is `size` nodes from `order`, parents first. */
    uint32_t depth, jump; /* `jump` is an ancestor, placed so that any is a few hops away. */
    uint32_t at_order;    /* The node whose `order` is this one's number. */
    bool included, prefab;
} node_facts;

/* The least deep of some nodes. */
typedef struct highest_node {
    uint32_t depth, id; /* The id is zero if several are as high. */
} highest_node;

typedef struct named_node {
    const char *name;
    uint32_t order, id;
    highest_node highest; /* An inner node of the segment tree whose leaves are these entries. */
} named_node;

struct shoal_conversion {
    shoal_scene *scene;
    shoal_world *stage;
    node_facts *facts;
    named_node *by_name;
    VECTOR(uint32_t) included; /* In the order of discovery. */
    json_t *types;             /* Indices, by folded name. */
    json_t *warned, *texts;
    byte_vector value;
    bool declaring;
    size_t errors;
    shoal_status status;
};

/* Fills in the facts about the tree's shape, and sorts the names. */
void sh_index_nodes(shoal_conversion *conversion);
/* Zero if there is none; `*why` then completes "'name' ...". */
uint32_t sh_nearest_node(shoal_conversion *conversion, uint32_t from, const char *name,
                         const char **why);

/* False if there is no memory. */
bool sh_index_types(shoal_conversion *conversion);
void sh_convert_properties(shoal_conversion *conversion, uint32_t node);
/* The node's property with that folded name, or null. */
json_t *sh_find_property(const scene_node *node, const char *folded);

/* Where a value is, for messages. */
typedef struct value_place {
    shoal_conversion *conversion;
    uint32_t node;
    const char *component, *field;
} value_place;

void sh_read_field(value_place place, const shoal_field *field, json_t *given, char *value);
/* False, and reported, if it is no boolean. */
bool sh_read_boolean(value_place place, json_t *given, bool *result);
/* A new reference to what JSON text in a string stands for, or else to the value itself. */
json_t *sh_unwrap(json_t *given);
void sh_value_error(value_place place, const char *format, ...) SHOAL_PRINTF(2, 3);
void sh_conversion_run_short(shoal_conversion *conversion);

#endif
