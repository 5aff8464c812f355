/* SPDX-License-Identifier: GPL-2.0 */
/* Turning cells into text. The caller frees each string that is returned as "char *". */
#ifndef RESULT_HUMAN_H
#define RESULT_HUMAN_H

#include "result/result.h"

/*
 * These write for people, with units and the locale's separators. The text is already
 * escaped.
 */
char *human_count(uint64_t count);
char *human_number(struct num n, unsigned int flags);
char *human_bar(double part, double whole, size_t width);
char *human_cell(const struct cell *cell, const struct column *column, const char *between_frames);
char *human_key(const struct result *result, const struct cell *key);
char *human_tracked(const struct result *result, const struct tracked *tracked);
char *human_open(const struct tracked *open);
char *human_losses(const struct result *result);
char *human_no_losses(const struct result *result);

/*
 * These write for programs, so numbers are exact and the same in every locale. The
 * caller must still escape the text.
 */
char *plain_cell(const struct cell *cell, const struct column *column);
char *plain_name(const struct cell *cell, const struct column *column);
const char *label_suffix(const struct column *column);

#endif /* RESULT_HUMAN_H */
