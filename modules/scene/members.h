/* From the keys that people write to a component's fields.
 *
 * The fields of nested structs are flat, with names such as `a.b` and `a[2].b`. A key may give such
 * a name whole, or only its start, with the rest in objects and lists. */
#ifndef SH_SCENE_MEMBERS_H
#define SH_SCENE_MEMBERS_H

#include "scene/values.h"

typedef struct member_reading {
    value_place place;
    const shoal_type_info *type;
    char *value;
    bool *seen; /* For each field, whether it has been given; null where fields may repeat. */
} member_reading;

/* Whether the key names a field, or a struct or an array of structs that holds some. */
bool sh_has_member(const member_reading *reading, const char *key);
/* Writes what is given under that key into the value, or reports why it cannot. */
void sh_read_member(const member_reading *reading, const char *key, json_t *given);

#endif
