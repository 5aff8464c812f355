/* SPDX-License-Identifier: GPL-2.0 */
/* Matches the wildcards "*", "?" and "[...]" against a string that need not end in a NUL. */
#ifndef _HIST_FILTER_GLOB_H
#define _HIST_FILTER_GLOB_H

#include <linux/types.h>

#define HIST_GLOB_SPECIALS "*?[\\"

bool hist_glob_matches(const char *pattern, const char *string, size_t length);

#endif /* _HIST_FILTER_GLOB_H */
