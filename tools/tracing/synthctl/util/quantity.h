/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers with a fraction or a unit, as users type them. They read the same in every locale. */
#ifndef UTIL_QUANTITY_H
#define UTIL_QUANTITY_H

#include <stdint.h>

#define NS_PER_MS	1000000ULL
#define NS_PER_SECOND	1000000000ULL

const char *decimal_parse(const char *text, long double *value);
int time_parse(const char *text, const char *usual_unit, uint64_t *ns);

#endif /* UTIL_QUANTITY_H */
