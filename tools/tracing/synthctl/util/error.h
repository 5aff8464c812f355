/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A function that fails returns -1 or NULL and prints nothing. last_error() then
 * has the cause, and the caller decides whether and how to show it.
 */
#ifndef UTIL_ERROR_H
#define UTIL_ERROR_H

/* Keeps the cause for last_error(), which may be one of the arguments. */
void set_last_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define fail(...) (set_last_error(__VA_ARGS__), -1)

const char *last_error(void);

#endif /* UTIL_ERROR_H */
