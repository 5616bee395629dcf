/* From a node's properties to its components. */
#ifndef SH_SCENE_PROPERTIES_H
#define SH_SCENE_PROPERTIES_H

#include "scene/conversion.h"

/* Lists the types that a scene can author, by name. Returns false if there is no memory. */
bool sh_index_types(shoal_conversion *conversion);
/* Reads the node's properties, and then its overrides, into its entity's components. */
void sh_convert_properties(shoal_conversion *conversion, uint32_t node);
/* Returns the node's property with that folded name, or null. */
json_t *sh_find_property(const scene_node *node, const char *folded);

#endif
