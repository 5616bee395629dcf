#include "scene/gltf_reader.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool sh_gltf_fail(gltf_reader *reader, const char *format, ...) {
    if (reader->status)
        return false;
    char text[360];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    reader->status = shoal_report(reader->scene->world, SHOAL_ERROR_BAD_SCENE, "%s: %s",
                                  reader->scene->name, text);
    return false;
}

bool sh_gltf_run_short(gltf_reader *reader) {
    if (!reader->status)
        reader->status = sh_scene_out_of_memory(reader->scene);
    return false;
}

static bool is_size(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= INT32_MAX &&
           number == (double)(size_t)number;
}

json_t *sh_gltf_item(gltf_reader *reader, const char *list, const json_t *reference,
                     size_t *index) {
    *index = is_size(reference) ? (size_t)json_number_value(reference) : 0;
    json_t *item = json_array_get(json_object_get(reader->root, list), *index);
    if (!is_size(reference))
        sh_gltf_fail(reader, "an index into \"%s\" is missing, or no whole number", list);
    else if (!json_is_object(item))
        sh_gltf_fail(reader, "%s[%zu] is referred to, and is not there", list, *index);
    return reader->status ? NULL : item;
}

size_t sh_gltf_size(gltf_reader *reader, const json_t *object, const char *key, size_t otherwise) {
    const json_t *value = json_object_get(object, key);
    if (value && !is_size(value))
        sh_gltf_fail(reader, "a \"%s\" is no whole number from 0 to 2^31", key);
    return is_size(value) ? (size_t)json_number_value(value) : otherwise;
}

bool sh_gltf_floats(gltf_reader *reader, const json_t *object, const char *key, float *numbers,
                    size_t count) {
    const json_t *value = json_object_get(object, key);
    bool good = count == 1 || json_array_size(value) == count;
    for (size_t i = 0; i < count && good; i++) {
        const json_t *element = count == 1 ? value : json_array_get(value, i);
        good = json_is_number(element) && fabs(json_number_value(element)) <= (double)FLT_MAX;
        numbers[i] = good ? (float)json_number_value(element) : numbers[i];
    }
    const char *name = json_string_value(json_object_get(object, "name"));
    if (value && !good)
        sh_gltf_fail(reader, "the \"%s\" of '%.100s' is not %zu number%s", key,
                     name ? name : "an unnamed object", count, count == 1 ? "" : "s");
    return good;
}
