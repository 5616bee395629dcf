/* From a property's value to a field's. */
#ifndef SH_SCENE_VALUES_H
#define SH_SCENE_VALUES_H

#include "scene/conversion.h"

/* Where a value is, for messages. */
typedef struct value_place {
    shoal_conversion *conversion;
    uint32_t node;
    const char *component, *field;
} value_place;

/* Writes what is given into that field of the component at `value`, or reports why it cannot. */
void sh_read_field(value_place place, const shoal_field *field, json_t *given, char *value);
/* Returns false, and reports it, if what is given is no boolean. */
bool sh_read_boolean(value_place place, json_t *given, bool *result);
/* Returns a new reference to what JSON text in a string stands for, or else to the value itself. */
json_t *sh_unwrap(json_t *given);
/* Fails the conversion with a message that names the place. It does nothing while prefabs are being
 * declared, because the second reading meets the same mistake. */
void sh_value_error(value_place place, const char *format, ...) SHOAL_PRINTF(2, 3);

#endif
