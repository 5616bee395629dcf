/* How entities, and the reasons for refusing an edit, are put into words. */
#ifndef SH_MESSAGE_H
#define SH_MESSAGE_H

#include "store/store.h"
#include "store/verb.h"

/* Says why an edit of problem.entity was refused. */
shoal_status sh_report_edit(sh_store *store, sh_problem problem, sh_verb verb, const sh_type *type);

#endif
