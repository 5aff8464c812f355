/* SPDX-License-Identifier: GPL-2.0 */
/* Lets a filter use the names and units that the table prints, where the kernel wants numbers. */
#ifndef PLAN_FILTER_NAMES_H
#define PLAN_FILTER_NAMES_H

#include "plan/column_source.h"

const char *filter_resolve(const struct scope *scope, const char *filter);

#endif /* PLAN_FILTER_NAMES_H */
