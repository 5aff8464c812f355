/* SPDX-License-Identifier: GPL-2.0 */
/* What a plan gives as size=, for its pairing stores and its tables. */
#ifndef PLAN_SIZES_H
#define PLAN_SIZES_H

#include "plan/options.h"
#include "tracefs/event.h"

unsigned int field_words(const struct field *field);
unsigned int size_per_cpu(void);
unsigned int size_of_store(const struct options *options);
unsigned int size_of_task_store(const struct options *options, unsigned int words);
unsigned int size_of_result(const struct options *options);
unsigned int size_for_new_tasks(void);
unsigned int size_of_task_result(const struct options *options);

#endif /* PLAN_SIZES_H */
