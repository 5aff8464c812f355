/* SPDX-License-Identifier: GPL-2.0 */
/* How a module goes through all the things of one kind that it can name. */
#ifndef SYSTEM_VISIT_H
#define SYSTEM_VISIT_H

#include <stdint.h>

typedef void (*name_visitor)(uint64_t id, const char *name, void *data);

#endif /* SYSTEM_VISIT_H */
