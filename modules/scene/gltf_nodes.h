/* Nodes, with their transforms, cameras and instances. Parents are added before their children, a
 * level at a time, so no depth is too deep. */
#ifndef SH_SCENE_GLTF_NODES_H
#define SH_SCENE_GLTF_NODES_H

#include "scene/gltf_reader.h"

/* Adds all of the file's nodes to the scene. Returns false if the reader has failed. */
bool sh_gltf_read_nodes(gltf_reader *reader);

#endif
