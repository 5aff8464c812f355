/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Makes a program of each input, and opens it as synthctl does. An input is the whole file, unless
 * $SAMPLE names a valid file and $SECTION one of its sections. Then it replaces just that section,
 * cut or filled with zeros to fit, so that no run is spent on a file that libelf refuses.
 */
#ifndef BINARIES_PROGRAM_H
#define BINARIES_PROGRAM_H

#include "lifetime.h"
#include "system/binary.h"
#include "system/elf.h"

/* Each fuzzer defines this. It prints what it finds, which also has ASan check the strings. */
void examine(const struct elf_file *file, struct mapped_file *mapped);

/* Prints the name of each function that @binary has by address. */
void print_functions(struct binary *binary);

#endif /* BINARIES_PROGRAM_H */
