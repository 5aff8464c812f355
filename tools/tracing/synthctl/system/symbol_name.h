/* SPDX-License-Identifier: GPL-2.0 */
/* The names of symbols, as the user sees them. */
#ifndef SYSTEM_SYMBOL_NAME_H
#define SYSTEM_SYMBOL_NAME_H

#include <libiberty/demangle.h>

char *symbol_name_shown(const char *symbol, int options);
int symbol_name_compare(const char *a, const char *b);

#endif /* SYSTEM_SYMBOL_NAME_H */
