// SPDX-License-Identifier: GPL-2.0
/* Finding a function in an ELF program or library. */
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "system/elf.h"
#include "util/words.h"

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

/* Returns false if there is none; @names then has all the file's functions. */
static bool find_function(Elf *elf, const char *wanted, GElf_Sym *symbol, struct words *names)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
			continue;
		for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, symbol); i++) {
			const char *name = elf_strptr(elf, header.sh_link, symbol->st_name);
			int type = GELF_ST_TYPE(symbol->st_info);

			if (!name || !symbol->st_shndx ||
			    (type != STT_FUNC && type != STT_GNU_IFUNC))
				continue;
			if (!strcmp(name, wanted) &&
			    (header.sh_type == SHT_SYMTAB || !is_old_version(elf, i)))
				return true;
			words_add(names, name);
		}
	}
	return false;
}

uint64_t function_offset(const char *path, const char *function)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct words names = {};
	GElf_Shdr section;
	GElf_Sym symbol;
	Elf *elf;

	if (fd < 0)
		die("%s: %m", path);
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (elf_kind(elf) != ELF_K_ELF)
		die("%s is not an ELF program or library", path);
	if (!find_function(elf, function, &symbol, &names) ||
	    !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section))
		die("%s has no function '%s'%s", path, function, words_nearest(&names, function));
	if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC)
		die("'%s' only picks an implementation at load time: probe that one", function);
	elf_end(elf);
	close(fd);
	return symbol.st_value - section.sh_addr + section.sh_offset;
}
