/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a site's record, and its files format and id. */
#ifndef _HIST_FIELDS_H
#define _HIST_FIELDS_H

#include "files.h"
#include "site.h"

/* Returns the field of this name, which may be one of the header; or NULL. */
const struct hist_record_field *hist_record_field(const struct hist_site *site, const char *name);
void hist_format_show(struct seq_file *m, const struct hist_where *place);
void hist_id_show(struct seq_file *m, const struct hist_where *place);

#endif /* _HIST_FIELDS_H */
