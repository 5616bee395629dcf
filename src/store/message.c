#include "store/message.h"

#include "store/owned.h"

#include <inttypes.h>
#include <stdio.h>

shoal_label shoal_entity_label(shoal_entity entity) {
    shoal_label label;
    if (shoal_is_null(entity))
        snprintf(label.text, sizeof label.text, "null");
    else if (sh_is_placeholder(entity))
        snprintf(label.text, sizeof label.text, "placeholder %" PRIx64,
                 entity.bits & ~SH_PLACEHOLDER_BIT);
    else
        snprintf(label.text, sizeof label.text, "%" PRIu32 "v%" PRIu32, sh_slot(entity),
                 sh_generation(entity));
    return label;
}

static const char *why_refused(shoal_status code, sh_verb verb, const sh_type *type) {
    switch (code) {
    case SHOAL_ERROR_DEAD_ENTITY:
        return verb == SH_SET_PARENT ? ": it or the parent is dead; check with shoal_alive"
                                     : ", which is dead; check with shoal_alive";
    case SHOAL_ERROR_MISSING_COMPONENT:
        return ", which has none; use add";
    case SHOAL_ERROR_MANAGED:
        return ": only the library does that; use set_parent, destroy or instantiate";
    case SHOAL_ERROR_LOCAL:
        return ": a command on simulated state cannot name a local type";
    case SHOAL_ERROR_WRONG_KIND:
        if (type && sh_is_event(type))
            return ": it is an event, and no component; emit it";
        if (type && sh_is_owned(type) && !sh_verb_has(verb, SH_SWITCHES))
            return sh_has_hooks(type) ? ": an owned value goes to one entity, once; more need a "
                                        "`clone` hook, and the first to be alive"
                                      : ": it is owned, and has no hooks; call shoal_own first";
        return sh_verb_has(verb, SH_SWITCHES)
                   ? ": declare the type SHOAL_ENABLEABLE first"
                   : ": a tag takes no value, and only a SHOAL_BUFFER takes items";
    case SHOAL_ERROR_PARENT_CYCLE:
        return ", which would become its own ancestor";
    case SHOAL_ERROR_PREFAB_PARENT:
        return ", a prefab, to an entity that is none; instantiate it first";
    case SHOAL_ERROR_PLACEHOLDER:
        return ": a placeholder works only in its own buffer; use shoal_resolve after playback";
    case SHOAL_ERROR_ARGUMENT:
        return ": the values or the query are null";
    case SHOAL_ERROR_OUT_OF_MEMORY:
        return ": out of memory";
    default:
        return ": too many components on one entity, items in one buffer, or chunks";
    }
}

shoal_status sh_report_edit(sh_store *store, sh_problem problem, sh_verb verb,
                            const sh_type *type) {
    static const char *const words[SH_VERB_COUNT][2] = {
        {"add ", " to "},      {"add ", " to "},    {"set ", " on "},
        {"append ", " to "},   {"enable ", " on "}, {"disable ", " on "},
        {"remove ", " from "}, {"destroy ", ""},    {"set the parent of ", ""},
    };
    problem.type = type ? type->name : NULL;
    /* An edit that is wrong as such is refused before it has an entity. */
    bool has_entity = !shoal_is_null(problem.entity) || problem.code == SHOAL_ERROR_DEAD_ENTITY;
    return sh_report(store->reporter, problem, "%s%s%s%s%s", words[verb][0], type ? type->name : "",
                     has_entity ? words[verb][1] : "",
                     has_entity ? shoal_entity_label(problem.entity).text : "",
                     why_refused(problem.code, verb, type));
}
