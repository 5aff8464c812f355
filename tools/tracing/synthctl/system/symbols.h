/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's symbols, as /proc/kallsyms or a recording lists them. libtraceevent's table has
 * neither their modules nor a search by name. The first call loads the list, and after that any
 * thread may call symbol_at().
 */
#ifndef SYSTEM_SYMBOLS_H
#define SYSTEM_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>

#include "system/visit.h"

/**
 * struct symbol - a function or a variable of the kernel
 * @address: where it begins
 * @name: its name
 * @module: "[NAME]" if it belongs to a module, and otherwise NULL
 * @size: the distance to the next symbol, which is how the kernel too knows it
 * @is_function: whether it is code
 */
struct symbol {
	uint64_t address;
	const char *name;
	const char *module;
	uint32_t size;
	bool is_function;
};

/* When the list is first needed, @read gives it in place of /proc/kallsyms, and in its form. */
void symbols_use(char *(*read)(void));

/* These return NULL if there is none. Of several with one name, one with @size is preferred. */
const struct symbol *symbol_at(uint64_t address);
const struct symbol *symbol_named(const char *name, uint32_t size);

void symbols_visit_functions(name_visitor visit, void *data);

#endif /* SYSTEM_SYMBOLS_H */
