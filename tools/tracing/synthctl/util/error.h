/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a failure reaches the user. A function that fails returns -1 or NULL and prints
 * nothing. last_error() then gives the cause, and the caller decides whether and how to
 * show it.
 */
#ifndef UTIL_ERROR_H
#define UTIL_ERROR_H

/*
 * Records the cause of a failure. The previous cause, from last_error(), may be one of
 * the arguments, so that a caller can add what it knows.
 */
void set_last_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Records the cause and evaluates to -1, as in: return fail("%s: %m", path); */
#define fail(...) (set_last_error(__VA_ARGS__), -1)

const char *last_error(void);

#endif /* UTIL_ERROR_H */
