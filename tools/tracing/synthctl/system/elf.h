/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a function in an ELF program or library. */
#ifndef SYSTEM_ELF_H
#define SYSTEM_ELF_H

#include "util/words.h"

/**
 * struct elf_places - where a function is
 * @offsets: in the file, in hexadecimal. Static functions of several source files may
 *	have one name, so there can be more than one.
 * @word_size: of the file's code, in bytes
 * @is_go: the file has code that Go compiled
 */
struct elf_places {
	struct words offsets;
	unsigned int word_size;
	bool is_go;
};

struct elf_places elf_find(const char *path, const char *function);

#endif /* SYSTEM_ELF_H */
