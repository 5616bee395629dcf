/* Components as JSON text, for the dump and for single entities. */
#ifndef SH_SCENE_WRITING_H
#define SH_SCENE_WRITING_H

#include "shoal/entity.h"
#include "support/sink.h"

typedef struct entity_writer {
    shoal_world *world;
    text_sink sink;
    bool exact; /* It loses nothing, so that it can be read back. The dump favours brevity. */
} entity_writer;

/* Writes a label in quotes, or null. */
void sh_put_entity(entity_writer *writer, shoal_entity entity);
/* Writes the value of one field of the component at `value`. */
void sh_put_field(entity_writer *writer, const shoal_field *field, const char *value);
/* Writes the type's name as a key, and the entity's value of it. */
void sh_put_component(entity_writer *writer, shoal_entity entity, const shoal_type_info *type);
/* Returns the key of the type's switch in exact JSON, which gives way to a field of its name. */
const char *sh_switch_key(const shoal_type_info *type);

#endif
