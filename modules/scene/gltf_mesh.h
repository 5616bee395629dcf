/* Meshes, with the base colours of their materials. */
#ifndef SH_SCENE_GLTF_MESH_H
#define SH_SCENE_GLTF_MESH_H

#include "scene/gltf_reader.h"

/* Reads the mesh that `reference` numbers, once, and returns its asset's id. That is zero if the
 * mesh has no triangles, or on failure. */
uint64_t sh_gltf_mesh(gltf_reader *reader, const json_t *reference);

#endif
