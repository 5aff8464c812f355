/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a function in an ELF program or library. */
#ifndef SYSTEM_ELF_H
#define SYSTEM_ELF_H

#include <stdint.h>

/* Returns the offset of @function in the file at @path. A failure ends the program. */
uint64_t function_offset(const char *path, const char *function);

#endif /* SYSTEM_ELF_H */
