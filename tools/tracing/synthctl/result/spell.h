/* SPDX-License-Identifier: GPL-2.0 */
/* Cells as text. Every function that returns a string has allocated it. */
#ifndef RESULT_SPELL_H
#define RESULT_SPELL_H

#include "result/result.h"

/* For people, with units and the locale's separators; escaped */
char *spell_count(uint64_t count);
char *spell_number(struct num n, unsigned int flags);
char *spell_bar(double part, double whole, size_t width);
char *spell_cell(const struct cell *cell, const struct column *column, const char *between_frames);
char *spell_key(const struct result *result, const struct cell *key);
char *spell_tracked(const struct result *result, const struct tracked *tracked);
char *spell_losses(const struct result *result);

/* For programs, exact and the same in every locale; not yet escaped */
char *plain_cell(const struct cell *cell, const struct column *column);
const char *label_suffix(const struct column *column);

#endif /* RESULT_SPELL_H */
