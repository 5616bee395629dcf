/* One entity as JSON. */
#include "scene/writing.h"
#include "shoal/binding.h"
#include "shoal/json.h"
#include "shoal/world.h"

static void put_whole_entity(entity_writer *writer, shoal_entity entity) {
    put_text(&writer->sink, "{\"entity\":");
    sh_put_entity(writer, entity);
    put_text(&writer->sink, ",\"parent\":");
    sh_put_entity(writer, shoal_parent_of(writer->world, entity));
    put_text(&writer->sink, ",\"components\":{");
    const shoal_type_info *type;
    size_t written = 0;
    for (size_t i = 0; (type = shoal_component_by_index(writer->world, entity, i)); i++) {
        if ((type->kinds & SHOAL_KIND_OWNED) || strcmp(type->type->name, "shoal_parent") == 0)
            continue;
        put_text(&writer->sink, written++ ? "," : "");
        sh_put_component(writer, entity, type);
    }
    put_text(&writer->sink, "}}");
}

size_t shoal_entity_to_json_at(shoal_world *world, shoal_entity entity, char *text, size_t capacity,
                               const char *site) {
    if (text && capacity)
        *text = 0;
    /* Asking for the totals refuses a null world or a wrong thread, and waits for no job. */
    shoal_world_stats stats;
    if (shoal_world_get_stats_at(world, &stats, sizeof stats, site))
        return 0;
    if (!text && capacity) {
        shoal_report_at(world, SHOAL_ERROR_ARGUMENT, "the room for the JSON is null", site);
        return 0;
    }
    if (shoal_life_of(world, entity) == SHOAL_DEAD) {
        char message[128];
        snprintf(message, sizeof message,
                 "cannot write %s as JSON: it is dead; check with shoal_alive",
                 shoal_entity_label(entity).text);
        shoal_report_at(world, SHOAL_ERROR_DEAD_ENTITY, message, site);
        return 0;
    }
    entity_writer writer = {world, {.text = text, .capacity = capacity}, .exact = true};
    put_whole_entity(&writer, entity);
    if (capacity)
        text[writer.sink.length < capacity ? writer.sink.length : capacity - 1] = 0;
    return writer.sink.length;
}
