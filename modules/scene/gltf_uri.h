/* The bytes behind a URI: embedded, or in a local file. Nothing is ever fetched from a network. */
#ifndef SH_SCENE_GLTF_URI_H
#define SH_SCENE_GLTF_URI_H

#include "scene/gltf_reader.h"

/* Fills an empty vector with the bytes. On failure it reports nothing and says why in `*why`, since
 * only the caller knows whether the scene can do without them. */
shoal_status sh_gltf_fetch(gltf_reader *reader, const char *uri, byte_vector *bytes,
                           const char **why);

#endif
