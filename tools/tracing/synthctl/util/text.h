/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Task names, paths and other text from outside can hold any bytes. These functions make
 * such text safe to print, and measure it in terminal columns. The caller frees each
 * string that they return.
 */
#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a CELL_OTHER prints as. text_escaped() keeps any other text from looking like it. */
#define TEXT_OTHER "(other)"

size_t text_decode(const char *text, uint32_t *code);
bool text_is_control(uint32_t code);
char *text_escaped(const char *text);
char *text_printable(const char *text);
size_t text_width(const char *printable);
char *text_fitted(const char *printable, size_t width);

#endif /* UTIL_TEXT_H */
