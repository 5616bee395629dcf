#include "scene/values.h"

#include "scene/names.h"
#include "scene/references.h"
#include "support/field.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void sh_value_error(value_place place, const char *format, ...) {
    if (place.conversion->declaring)
        return;
    char text[320];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    shoal_conversion_fail(place.conversion, (shoal_node){place.node}, "%.80s%s%.80s: %s",
                          place.component, place.field ? "." : "", place.field ? place.field : "",
                          text);
}

static void refuse_value(value_place place, const json_t *given, const char *wanted) {
    char text[72] = "";
    size_t length =
        json_dumpb(given, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    sh_value_error(place, "%s is not %s", length && length < sizeof text ? text : "that long value",
                   wanted);
}

json_t *sh_unwrap(json_t *given) {
    json_t *parsed =
        json_is_string(given) ? json_loads(json_string_value(given), SCENE_JSON_FLAGS, NULL) : NULL;
    return parsed ? parsed : json_incref(given);
}

/* Booleans count as 0 and 1, and numbers may be in quotes. */
static bool number_of(json_t *given, double *number) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; json_is_string(given) && i < sizeof words / sizeof *words; i++)
        if (sh_names_match(json_string_value(given), words[i])) {
            *number = (double)(i % 2);
            return true;
        }
    json_t *value = sh_unwrap(given);
    bool good = json_is_number(value) || json_is_boolean(value);
    *number = json_is_true(value) ? 1 : json_number_value(value);
    json_decref(value);
    return good;
}

bool sh_read_boolean(value_place place, json_t *given, bool *result) {
    double number;
    bool good = number_of(given, &number) && (number == 0 || number == 1);
    if (!good)
        refuse_value(place, given, "0, 1, true or false");
    *result = good && number == 1;
    return good;
}

static bool read_wide_integer(const shoal_field *field, const char *text, char *element) {
    char *end;
    errno = 0;
    uint64_t bits = field->kind == SHOAL_FIELD_I64 ? (uint64_t)strtoll(text, &end, 10)
                                                   : strtoull(text, &end, 10);
    bool good =
        !errno && end != text && !*end && (field->kind == SHOAL_FIELD_I64 || !strchr(text, '-'));
    if (good)
        memcpy(element, &bits, sizeof bits);
    return good;
}

static void read_number(value_place place, const shoal_field *field, json_t *given, char *value,
                        size_t index) {
    bool wide = field->kind == SHOAL_FIELD_I64 || field->kind == SHOAL_FIELD_U64;
    if (wide && json_is_string(given) &&
        read_wide_integer(field, json_string_value(given),
                          value + field->offset + index * field->element_size))
        return;
    double number;
    if (!number_of(given, &number))
        refuse_value(place, given,
                     field->kind == SHOAL_FIELD_BOOL ? "0, 1, true or false" : "a number");
    else if (wide && (number >= 0x1p53 || number <= -0x1p53))
        refuse_value(place, given, "exact as a JSON number; put its digits in quotes");
    else if (!shoal_field_set_number(field, value, index, number))
        refuse_value(place, given,
                     field->kind == SHOAL_FIELD_BOOL  ? "0, 1, true or false"
                     : field->kind == SHOAL_FIELD_F32 ? "within the range of a float"
                                                      : "a whole number within the field's range");
}

static void read_choice(value_place place, const shoal_field *field, json_t *given, char *value) {
    char wanted[200] = "one of";
    double number = -1;
    bool numeric = number_of(given, &number);
    size_t chosen = SIZE_MAX;
    for (size_t i = 0; field->choices[i]; i++) {
        bool named =
            json_is_string(given) && sh_names_match(json_string_value(given), field->choices[i]);
        if (named || (numeric && number == (double)i))
            chosen = i;
        numeric &= !named;
        snprintf(wanted + strlen(wanted), sizeof wanted - strlen(wanted), "%s %s", i ? "," : "",
                 field->choices[i]);
    }
    if (chosen == SIZE_MAX || !shoal_field_set_number(field, value, 0, (double)chosen))
        refuse_value(place, given, wanted);
}

static void read_text(value_place place, const shoal_field *field, json_t *given, char *value) {
    if (!json_is_string(given)) {
        refuse_value(place, given, "text");
    } else if (json_string_length(given) >= field->count) {
        sh_value_error(place, "the text is longer than the field's %u bytes", field->count - 1);
    } else {
        memset(value + field->offset, 0, field->count);
        memcpy(value + field->offset, json_string_value(given), json_string_length(given));
    }
}

static void read_reference(value_place place, const shoal_field *field, json_t *given,
                           char *element) {
    shoal_conversion *conversion = place.conversion;
    const char *name = json_string_value(json_is_object(given) ? json_object_get(given, "name")
                                                               : given),
               *why;
    if (!name && !json_is_null(given)) {
        refuse_value(place, given, "a node's name");
        return;
    }
    shoal_node node = {name && *name ? sh_nearest_node(conversion, place.node, name, &why) : 0};
    if (name && *name && !node.id)
        sh_value_error(place, "'%.100s' %s", name, why);
    else if (node.id && conversion->declaring && field->kind == SHOAL_FIELD_PREFAB)
        shoal_conversion_declare_prefab(conversion, node);
    else if (node.id && !conversion->facts[node.id].included)
        sh_value_error(place, "'%.100s' is outside the scene, and no prefab", name);
    shoal_entity entity = shoal_scene_entity(conversion->scene, node);
    memcpy(element, &entity, sizeof entity);
}

static void read_element(value_place place, const shoal_field *field, json_t *given, char *value,
                         size_t index) {
    if (traits_of_field(field).is_reference)
        read_reference(place, field, given, value + field->offset + index * field->element_size);
    else if (!place.conversion->declaring)
        read_number(place, field, given, value, index);
}

/* A list may also be text: "[1, 2, 3]", or "1, 2, 3". */
static json_t *list_of(json_t *given) {
    json_t *list = sh_unwrap(given);
    if (!json_is_string(list))
        return list;
    json_t *bracketed = json_pack("s++", "[", json_string_value(list), "]");
    json_decref(list);
    list = sh_unwrap(bracketed);
    json_decref(bracketed);
    return list;
}

static void read_list(value_place place, const shoal_field *field, json_t *given, char *value) {
    json_t *list = list_of(given);
    size_t count = json_array_size(list);
    bool opaque_colour =
        count == 3 && field->count == 4 &&
        (sh_names_match(field->name, "colour") || sh_names_match(field->name, "color"));
    if (count == field->count || opaque_colour) {
        for (size_t i = 0; i < count; i++)
            read_element(place, field, json_array_get(list, i), value, i);
    } else {
        char wanted[40];
        snprintf(wanted, sizeof wanted, "a list of %u", field->count);
        refuse_value(place, given, wanted);
    }
    json_decref(list);
}

void sh_read_field(value_place place, const shoal_field *field, json_t *given, char *value) {
    if (field->kind == SHOAL_FIELD_TEXT)
        read_text(place, field, given, value);
    else if (field->kind == SHOAL_FIELD_ENUM)
        read_choice(place, field, given, value);
    else if (field->count > 1)
        read_list(place, field, given, value);
    else
        read_element(place, field, given, value, 0);
}
