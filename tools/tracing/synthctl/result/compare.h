/* SPDX-License-Identifier: GPL-2.0 */
/* Comparing two results. The comparison is itself a result, so every format can write it. */
#ifndef RESULT_COMPARE_H
#define RESULT_COMPARE_H

#include "result/result.h"

struct result *result_compare(const struct result *before, const struct result *after);

#endif /* RESULT_COMPARE_H */
