/* SPDX-License-Identifier: GPL-2.0 */
/* The formats of a recording's events. */
#ifndef RECORD_CATALOG_H
#define RECORD_CATALOG_H

#include "util/words.h"

/* For each event, its SYSTEM:NAME and its format file. */
struct catalog {
	struct words titles;
	struct words formats;
};

void catalog_read(struct catalog *catalog, const char *text);
const char *catalog_find(const struct catalog *catalog, const char *system, const char *name);

#endif /* RECORD_CATALOG_H */
