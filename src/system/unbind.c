/* Letting go of every pointer into a library that is about to be unloaded. */
#include "system/world.h"

shoal_status sh_world_unbind(shoal_world *world, const char *library) {
    bool kept = true;
    sh_for (shoal_command_buffer *, buffer, world->own_buffers)
        kept = kept && sh_keep_commands(*buffer, &world->strings);
    sh_for (shoal_system *, system, world->systems.records)
        sh_for (shoal_command_buffer *, buffer, (*system)->queue.buffers)
            kept = kept && sh_keep_commands(*buffer, &world->strings);
    if (!kept)
        return sh_report_shortage(&world->reporter, SHOAL_ERROR_OUT_OF_MEMORY, (sh_origin){0},
                                  "letting go of a library");
    sh_for (shoal_system *, system, world->systems.records)
        if (library && (*system)->library && strcmp((*system)->library, library) == 0)
            sh_system_unbind(*system);
    sh_types_unbind(&world->store.types);
    return SHOAL_OK;
}
