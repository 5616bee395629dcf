#include "query/permit.h"

#include "store/declaration.h"

const sh_term *sh_find_term_by_name(shoal_batch *batch, const shoal_type *declared,
                                    uint32_t place) {
    const sh_query *query = &batch->sweep->query;
    for (uint32_t i = 0; i < query->count; i++)
        if ((batch->aliased >> i & 1) && batch->aliases[i] == declared &&
            (query->terms[i].flags & SH_TERM_ELSEWHERE) == place)
            return &query->terms[i];
    for (uint32_t i = 0; i < query->count; i++)
        if ((query->terms[i].flags & SH_TERM_ELSEWHERE) == place &&
            sh_declares(declared, query->terms[i].type)) {
            batch->aliased |= 1U << i;
            batch->aliases[i] = declared;
            return &query->terms[i];
        }
    return NULL;
}

void sh_refuse_use(shoal_batch *batch, const sh_term *term, sh_use access) {
    const char *name = access.declared && access.declared->name ? access.declared->name : "null";
    sh_reporter *reporter = batch->sweep->store->reporter;
    sh_problem problem = {SHOAL_ERROR_UNDECLARED, sh_batch_origin(batch, access.site),
                          .type = term ? term->type->name : name};
    bool writes = access.rights == SHOAL_TERM_WRITE;
    const char *cure = access.form == SH_AS_EVENT ? (writes ? "SHOAL_EMITS" : "SHOAL_RECEIVES")
                       : access.place             ? (writes ? "SHOAL_LOOKUP_WRITE" : "SHOAL_LOOKUP")
                       : access.form == SH_AS_ONE_VALUE
                           ? "SHOAL_SINGLETON, or SHOAL_READ if it is shared,"
                           : (writes ? "SHOAL_WRITE" : "SHOAL_READ or SHOAL_OPTIONAL");
    if (term && (term->flags & access.rights) == access.rights) {
        problem.code = SHOAL_ERROR_WRONG_KIND;
        const sh_kind *kind = term->type->kind;
        if (access.form == SH_AS_SWITCH)
            sh_report(reporter, problem, "%s has no switches; declare it SHOAL_ENABLEABLE", name);
        else
            sh_report(reporter, problem, "%s is %s; use %s", name, kind->noun, kind->use_in_jobs);
    } else if (term && (term->flags & SHOAL_TERM_READ)) {
        problem.code = SHOAL_ERROR_READ_ONLY;
        sh_report(reporter, problem, "the job writes %s, which it declared read-only; use %s", name,
                  cure);
    } else {
        sh_report(reporter, problem,
                  "the job uses %.127s without declaring it; add %s to its query", name, cure);
    }
}

void sh_refuse_in_batch(shoal_batch *batch, shoal_status code, const sh_term *term,
                        const char *site, const char *why) {
    sh_report(batch->sweep->store->reporter,
              (sh_problem){code, sh_batch_origin(batch, site), .type = term->type->name}, "%s %s",
              term->type->name, why);
}
