/* SPDX-License-Identifier: GPL-2.0 */
/* Two results side by side, as a result that every format can write. */
#ifndef RESULT_COMPARE_H
#define RESULT_COMPARE_H

#include "result/result.h"

struct result *result_compare(const struct result *before, const struct result *after);

#endif /* RESULT_COMPARE_H */
