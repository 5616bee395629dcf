/* What there is to draw: the stock shapes and the world's meshes on the GPU, each with this frame's
 * instances, gathered from chunks. */
#ifndef SH_MODELS_H
#define SH_MODELS_H

#include "shoal/viewer.h"
#include "support/vector.h"

#include <cglm/struct.h>
#include <epoxy/gl.h>

enum { STOCK_SHAPES = 3 };

typedef struct view_instance {
    float matrix[16], colour[4];
} view_instance;

/* A model is an image if it has a texture, and otherwise a mesh. */
typedef struct view_model {
    uint64_t id;
    GLuint vertex_array, buffers[3], texture; /* Vertices, indices, instances. */
    float box[2][3];
    VECTOR(shoal_primitive) primitives;
    VECTOR(view_instance) instances;
} view_model;

typedef struct view_models {
    shoal_world *world;
    shoal_allocator allocator;
    VECTOR(view_model) all; /* The stock shapes, then the assets by id. */
    vec3s low, high;        /* The corners of a box around this frame's instances. */
    bool failed;
} view_models;

/* False if there is no memory. */
bool sh_models_init(view_models *models, shoal_world *world);
bool sh_models_gather(view_models *models);
void sh_models_finish(view_models *models);
view_model *sh_find_model(const view_models *models, uint64_t id);

enum { MOST_SHAPE_VERTICES = 256, MOST_SHAPE_INDICES = 1024 };

typedef struct shape_mesh {
    shoal_vertex vertices[MOST_SHAPE_VERTICES];
    shoal_index indices[MOST_SHAPE_INDICES];
    uint32_t vertex_count, index_count;
} shape_mesh;

void sh_build_shape(shoal_shape_kind kind, shape_mesh *mesh);

#endif
