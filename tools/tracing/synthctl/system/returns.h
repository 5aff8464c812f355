/* SPDX-License-Identifier: GPL-2.0 */
/* Names for numbers of no known type, such as those that functions return. */
#ifndef SYSTEM_RETURNS_H
#define SYSTEM_RETURNS_H

#include <stdint.h>

/* Each returns a new string, or NULL for a number that reads best as it is. */
char *address_name(uint64_t value);
char *return_name(uint64_t value);

/* Returns the negative number with which the kernel reports an error such as "ENOENT", or 0. */
int error_called(const char *name);

#endif /* SYSTEM_RETURNS_H */
