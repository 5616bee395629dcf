/* The state of a conversion: which nodes it includes, and whether it has failed.
 *
 * A conversion builds its entities in a world of its own, and merges that into the scene's only if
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

/* The node that is nearest to the root, among some nodes. */
typedef struct highest_node {
    uint32_t depth, id; /* The id is zero if several are as high. */
} highest_node;

typedef struct named_node {
    const char *name;
    uint32_t order, id;
    highest_node highest; /* An inner node of the segment tree whose leaves are these entries. */
} named_node;

/* The fields of one type that the present node has given so far. */
typedef struct given_fields {
    const shoal_type_info *type;
    bool fields[SHOAL_MAX_FIELDS];
} given_fields;

typedef VECTOR(given_fields) given_types;

struct shoal_conversion {
    shoal_scene *scene;
    shoal_world *stage;
    node_facts *facts;
    named_node *by_name;
    VECTOR(uint32_t) included; /* The nodes that get entities, in the order of discovery. */
    json_t *types;             /* Each authored type's index, by folded name. */
    json_t *warned, *texts;
    byte_vector value;
    given_types given;
    bool declaring;
    size_t errors;
    shoal_status status;
};

/* The errors past this many are only counted. */
enum { MOST_ERRORS_SHOWN = 200 };

/* Whether there is a conversion, and the node is one of its scene's. */
static inline bool sh_conversion_has_node(const shoal_conversion *conversion, shoal_node node) {
    return conversion && node.id && node.id < conversion->scene->entities.count;
}

/* Fails the conversion without a report. An earlier lack of memory stays its status. */
void sh_conversion_note_failure(shoal_conversion *conversion, shoal_status status);
/* Fails the conversion for lack of memory, and reports that once. */
void sh_conversion_run_short(shoal_conversion *conversion);
/* Adds the subtree to the nodes that get entities, except for branches outside the scene. */
void sh_conversion_include(shoal_conversion *conversion, uint32_t root);

#endif
