// SPDX-License-Identifier: GPL-2.0
/* Finding functions in an ELF program or library, by name or by pattern. */
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <unistd.h>

#include "system/binary.h"
#include "system/elf.h"
#include "system/symbol_name.h"

/* The bit of a dynamic symbol's version that keeps new programs from being linked against it. */
#define VERSION_HIDDEN 0x8000

/* A return probe breaks these, as they are not called, or return twice or on another stack. */
static const char *const unreturning[] = {
	"_start", "_dl_runtime_*", "*.cold", "*.cold.*", "*setjmp", "*longjmp*", "*vfork",
	"*clone", "*clone3", "*etcontext", "*swapcontext", "__restore_rt", "_Unwind_*",
	"__cxa_throw", "__cxa_rethrow",
};

/**
 * struct symbol_walk - goes through the symbols that a file defines
 * @elf: the file
 * @with_imports: those that it only uses are gone through too
 * @section: the table that it has reached
 * @header: of that table
 * @next: the index of the next symbol in it
 * @symbol: the symbol that was found last
 * @name: its name, which may end with a version
 */
struct symbol_walk {
	Elf *elf;
	bool with_imports;
	Elf_Scn *section;
	GElf_Shdr header;
	int next;
	GElf_Sym symbol;
	const char *name;
};

static bool next_symbol(struct symbol_walk *walk)
{
	for (;;) {
		while ((walk->header.sh_type == SHT_SYMTAB || walk->header.sh_type == SHT_DYNSYM) &&
		       gelf_getsym(elf_getdata(walk->section, NULL), walk->next++, &walk->symbol)) {
			walk->name = elf_strptr(walk->elf, walk->header.sh_link,
						walk->symbol.st_name);
			if (walk->name && (walk->symbol.st_shndx || walk->with_imports))
				return true;
		}
		walk->section = elf_nextscn(walk->elf, walk->section);
		walk->next = 0;
		if (!walk->section || !gelf_getshdr(walk->section, &walk->header))
			return false;
	}
}

/* Returns NULL if there is no section with that name. */
Elf_Scn *elf_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	while (!elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) &&
		    !strcmp(elf_strptr(elf, names, header->sh_name) ?: "", name))
			return section;
	return NULL;
}

/* Go's linker leaves these sections even in a stripped program. */
static bool is_go(Elf *elf)
{
	static const char *const names[] = {
		".go.buildinfo", ".note.go.buildid", ".gopclntab", ".data.rel.ro.gopclntab",
	};
	GElf_Shdr header;

	for (size_t i = 0; i < countof(names); i++)
		if (elf_section(elf, names[i], &header))
			return true;
	return false;
}

struct elf_file elf_open(const char *path)
{
	struct mapped_file *mapped = until_exit(calloc(1, sizeof(*mapped)));
	struct elf_file file = { path };
	GElf_Addr address;
	GElf_Sym symbol;

	*mapped = (struct mapped_file){ textf("%s", path), .inode = 1, .pid = getpid() };
	if (access(path, R_OK))
		die("%s: %m", path);
	mapped->fd = open_regular(AT_FDCWD, path, 0, &mapped->status);
	file.fd = mapped->fd;
	file.binary = binary_of(mapped);
	if (file.binary->trouble)
		die("%s is not an ELF program or library", path);
	file.elf = file.binary->elf;
	if (!dwfl_module_getsym_info(file.binary->module, 1, &symbol, &address, NULL, &file.symbols,
				     NULL))
		file.symbols = file.elf;
	file.word_size = gelf_getclass(file.elf) == ELFCLASS32 ? 4 : 8;
	file.is_go = is_go(file.elf);
	return file;
}

/* The place in the file from which @address is loaded. */
uint64_t elf_offset(const struct elf_file *file, uint64_t address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
			return address - segment.p_vaddr + segment.p_offset;
	die("%s is damaged: nothing in it is loaded at 0x%" PRIx64, file->path, address);
}

/* The inverse. */
uint64_t elf_address(const struct elf_file *file, uint64_t offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
			return offset - segment.p_offset + segment.p_vaddr;
	die("%s has no code at the offset 0x%" PRIx64, file->path, offset);
}

/* Reads what is loaded at @address, and returns as read() does. */
ssize_t elf_read(const struct elf_file *file, uint64_t address, void *bytes, size_t size)
{
	return pread(file->fd, bytes, size, (off_t)elf_offset(file, address));
}

/* The symbol whose address the loader writes to @slot, or NULL. */
const char *elf_import_at(const struct elf_file *file, uint64_t slot)
{
	GElf_Shdr header, table;
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		Elf_Scn *symbols;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
			continue;
		symbols = elf_getscn(file->elf, header.sh_link);
		for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &relocation); i++)
			if (relocation.r_offset == slot && GELF_R_SYM(relocation.r_info) &&
			    gelf_getshdr(symbols, &table) &&
			    gelf_getsym(elf_getdata(symbols, NULL), GELF_R_SYM(relocation.r_info),
					&symbol))
				return elf_strptr(file->elf, table.sh_link, symbol.st_name);
	}
	return NULL;
}

/* Does it have or use code of C++ or Rust? */
bool elf_may_throw(const struct elf_file *file)
{
	struct symbol_walk walk = { file->symbols, .with_imports = true };

	while (next_symbol(&walk))
		if (skip_prefix(walk.name, "_Z") || skip_prefix(walk.name, "_RN") ||
		    skip_prefix(walk.name, "__gxx_personality"))
			return true;
	return false;
}

/* Returns false unless exactly one thing is called @name. */
bool elf_symbol(const struct elf_file *file, const char *name, uint64_t *address)
{
	struct symbol_walk walk = { file->symbols };
	bool found = false;

	while (next_symbol(&walk)) {
		if (strcmp(walk.name, name))
			continue;
		if (found && *address != walk.symbol.st_value)
			return false;
		*address = walk.symbol.st_value;
		found = true;
	}
	return found;
}

/* Of a symbol with several versions, programs are linked against the one that is not hidden. */
static bool is_old_version(const struct symbol_walk *walk)
{
	GElf_Versym version;
	GElf_Shdr header;
	Elf_Scn *versions;

	if (walk->header.sh_type == SHT_SYMTAB)
		return strchr(walk->name, '@') && !strstr(walk->name, "@@");
	versions = elf_section(walk->elf, ".gnu.version", &header);
	return versions && gelf_getversym(elf_getdata(versions, NULL), walk->next - 1, &version) &&
	       version & VERSION_HIDDEN;
}

static bool is_unreturning(const char *name)
{
	for (size_t i = 0; i < countof(unreturning); i++)
		if (!fnmatch(unreturning[i], name, 0))
			return true;
	return false;
}

/* People leave out the blanks that the demangler puts in, or add their own. */
static bool same_but_for_blanks(const char *a, const char *b)
{
	while (a = skip_blanks(a), b = skip_blanks(b), *a && *a == *b) {
		a++;
		b++;
	}
	return *a == *b;
}

/*
 * The name that the source has. That lacks the tag in "name[abi:cxx11]", and the type with which
 * the demangler begins a template's name.
 */
static char *source_name(const char *symbol, int options)
{
	char *name = symbol_name_shown(symbol, DMGL_RET_DROP | options);

	for (char *tag; (tag = strstr(name, "[abi:")) && strchr(tag, ']');)
		memmove(tag, strchr(tag, ']') + 1, strlen(strchr(tag, ']')));
	return name;
}

/**
 * elf_functions() - find the functions that a name or a pattern stands for
 * @file: where
 * @pattern: a symbol, or a demangled name with or without its parameters. It may have wildcards,
 *	which match only the functions whose calls can be timed, and never the parameters.
 * @visit: is called for each symbol, so more than once for a function with several
 * @data: for @visit
 *
 * It is a failure if there is none.
 */
void elf_functions(const struct elf_file *file, const char *pattern, function_visitor visit,
		   void *data)
{
	struct symbol_walk walk = { file->symbols };
	bool found = false, is_pattern = has_wildcard(pattern) && !strchr(pattern, '(');
	struct words others = {};

	while (next_symbol(&walk)) {
		autofree char *symbol = NULL, *bare = NULL, *whole = NULL;
		int type = GELF_ST_TYPE(walk.symbol.st_info);
		bool is_named;

		if (type != STT_FUNC && type != STT_GNU_IFUNC)
			continue;
		symbol = must(strndup(walk.name, strcspn(walk.name, "@")));
		bare = source_name(symbol, 0);
		whole = source_name(symbol, DMGL_PARAMS);
		/* The demangled name of a function's cold part is that of the function. */
		is_named = !strcmp(symbol, pattern) || same_but_for_blanks(whole, pattern) ||
			   (same_but_for_blanks(bare, pattern) && !strstr(symbol, ".cold"));
		if (!is_named && (!is_pattern || type == STT_GNU_IFUNC || is_unreturning(symbol) ||
				  (fnmatch(pattern, bare, 0) && fnmatch(pattern, symbol, 0)))) {
			words_add(&others, textf("%s", bare));
			continue;
		}
		if (is_old_version(&walk))
			continue;
		if (type == STT_GNU_IFUNC)
			die("'%s' only picks an implementation at load time: probe that one", bare);
		visit(elf_offset(file, walk.symbol.st_value), textf("%s", whole), data);
		found = true;
	}
	if (!found)
		die("%s has no function '%s'%s", file->path, pattern,
		    is_pattern ? "" : words_nearest(&others, pattern));
}
