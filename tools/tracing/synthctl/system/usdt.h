/* SPDX-License-Identifier: GPL-2.0 */
/* The static probes (USDT) that a program declares in its ELF notes. */
#ifndef SYSTEM_USDT_H
#define SYSTEM_USDT_H

#include "system/elf.h"

#define USDT_MAX_ARGUMENTS 12

/**
 * struct usdt_argument - a value that a static probe passes
 * @fetch: where it is, as a uprobe writes that; or NULL if a uprobe cannot fetch it
 * @type: such as "s32"
 */
struct usdt_argument {
	const char *fetch;
	const char *type;
};

/**
 * struct usdt_site - one place of a static probe. Inlining gives a probe several.
 * @offset: of its instruction in the file
 * @semaphore: the offset of the counter that tells the program to fire it, or 0
 * @arguments: its values
 */
struct usdt_site {
	uint64_t offset;
	uint64_t semaphore;
	struct usdt_argument arguments[USDT_MAX_ARGUMENTS];
};

size_t usdt_find(const struct elf_file *file, const char *name, struct usdt_site **sites);
struct usdt_argument usdt_argument(const struct elf_file *file, uint64_t address, const char *text);

#endif /* SYSTEM_USDT_H */
