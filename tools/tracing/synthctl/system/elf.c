// SPDX-License-Identifier: GPL-2.0
/* Finding a function in an ELF program or library. */
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <unistd.h>

#include "system/elf.h"

/* Of a symbol with several versions, programs are linked against the one not hidden. */
static bool is_old_version(Elf *elf, size_t index)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		GElf_Versym version;
		GElf_Shdr header;

		if (gelf_getshdr(section, &header) && header.sh_type == SHT_GNU_versym &&
		    gelf_getversym(elf_getdata(section, NULL), index, &version))
			return version & 0x8000;
	}
	return false;
}

static void add_function(Elf *elf, const GElf_Sym *symbol, const char *name, struct words *offsets)
{
	const char *offset;
	GElf_Shdr section;

	if (GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
		die("'%s' only picks an implementation at load time: probe that one", name);
	if (!gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section))
		return;
	offset = textf("0x%" PRIx64, symbol->st_value - section.sh_addr + section.sh_offset);
	if (!words_have(offsets, offset))
		words_add(offsets, offset);
}

/* Adds to @offsets each function of that name, and to @others the names of the rest. */
static void find_functions(Elf *elf, const char *wanted, struct words *offsets,
			   struct words *others)
{
	Elf_Scn *section = NULL;
	GElf_Sym symbol;

	while ((section = elf_nextscn(elf, section))) {
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
			continue;
		for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
			const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
			int type = GELF_ST_TYPE(symbol.st_info);

			if (!name || !symbol.st_shndx ||
			    (type != STT_FUNC && type != STT_GNU_IFUNC))
				continue;
			if (strcmp(name, wanted))
				words_add(others, name);
			else if (header.sh_type == SHT_SYMTAB || !is_old_version(elf, i))
				add_function(elf, &symbol, wanted, offsets);
		}
	}
}

/* Go's linker leaves these sections even in a stripped program. */
static bool is_go(Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	while (!elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section))) {
		const char *name = gelf_getshdr(section, &header) ?
				   elf_strptr(elf, names, header.sh_name) : NULL;

		if (name && (!strcmp(name, ".go.buildinfo") || !strcmp(name, ".note.go.buildid") ||
			     strstr(name, ".gopclntab")))
			return true;
	}
	return false;
}

/**
 * elf_find() - find where to probe a function
 * @path: of a program or a library
 * @function: its name, or an offset in the file that starts with "0x"
 *
 * A failure ends the program.
 *
 * Return: the places, and what else a probe must know of the file.
 */
struct elf_places elf_find(const char *path, const char *function)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct elf_places places = {};
	struct words others = {};
	Elf *elf;

	if (fd < 0)
		die("%s: %m", path);
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (skip_prefix(function, "0x"))
		words_add(&places.offsets, function);
	else if (elf_kind(elf) == ELF_K_ELF)
		find_functions(elf, function, &places.offsets, &others);
	else
		die("%s is not an ELF program or library", path);
	if (!places.offsets.nr)
		die("%s has no function '%s'%s", path, function, words_nearest(&others, function));
	places.word_size = gelf_getclass(elf) == ELFCLASS32 ? 4 : 8;
	places.is_go = is_go(elf);
	elf_end(elf);
	close(fd);
	return places;
}
